#pragma once

#include <bpnn/kernels/lanes.hpp>
#include <bpnn/model/shared_knots.hpp>

namespace bpnn::detail {

/// Some rows of a model's inputs, and what is worked out from them once for all members.
struct SharedRows {
  MatrixView<const double> x;
  MatrixView<const double> logs;  // of the positive values that some member takes the logarithm of
  SharedKnots::Guesses guesses;
};

/// `Encoder::encode` for rows, with the scaling and the clip on SIMD vectors of inputs, and with
/// guesses in place of the searches for knots. The member must outlive it.
class PackedEncoder {
 public:
  /// An unclipped feature is limited to this in single precision, so that the sums stay finite.
  static constexpr double largest_float_feature = 1e30;

  PackedEncoder(const Member& member, std::vector<SharedKnots::Ticket> tickets)
      : encoder_(&member.encoder),
        tickets_(std::move(tickets)),
        count_(encoder_->inputs.size()),
        features_(encoder_->features()),
        largest_feature_(member.single_precision ? largest_float_feature
                                                 : std::numeric_limits<double>::infinity()),
        centres_(count_),
        scales_(count_),
        clips_(count_) {
    for (std::size_t i = 0; i < count_; ++i) {
      const InputEncoding& one = encoder_->inputs[i];
      in_order_ = in_order_ && one.input == i && one.log_from <= 0;
      clips_any_ = clips_any_ || one.clipped;
      clips_.data()[i] = one.clipped ? 1 : 0;
      log_starts_.push_back(one.log_from > 0 ? std::log(one.log_from) : 0);
    }
    std::fill_n(scales_.data() + count_, max_lanes, 1);
    read_scaling();
  }

  /// Takes the encoder's present centres and scales.
  void read_scaling() {
    for (std::size_t i = 0; i < count_; ++i) {
      centres_.data()[i] = encoder_->inputs[i].centre;
      scales_.data()[i] = encoder_->inputs[i].scale;
    }
  }

  std::size_t memory_size(std::size_t rows) const { return (in_order_ ? 2 : 3) * area(rows); }

  /// `out` must be padded like a `Buffer`.
  template <class Real>
  void encode(const SharedRows& shared, std::size_t rows, double* memory, Real* out) const {
    dispatch<double>([&]<class V>() BPNN_INLINE_LAMBDA {
      if (rows == 1) {  // a copy without the loops over rows, which are slow to start
        encode_rows<V>(shared, 1, memory, out);
      } else {
        encode_rows<V>(shared, rows, memory, out);
      }
    });
  }

 private:
  static constexpr std::size_t usual_width = 4;  // of a lookup

  template <class V, class Real>
  BPNN_INLINE void encode_rows(const SharedRows& shared, std::size_t rows, double* memory,
                               Real* out) const {
    double* const scaled = memory;
    double* const limited = memory + area(rows);
    const MatrixView<const double> raw =
        in_order_ ? shared.x : warp(shared, rows, limited + area(rows));
    if constexpr (std::same_as<Real, double>) {
      if (features_ == count_) {
        scale<V>(raw, rows, scaled, out);
        return;
      }
    }
    scale<V>(raw, rows, scaled, limited);
    for (std::size_t i = 0; i < count_; ++i) {
      const InputEncoding& one = encoder_->inputs[i];
      for (std::size_t r = 0; r < rows; ++r) {
        out[r * features_] = static_cast<Real>(limited[r * count_ + i]);
      }
      for (std::size_t r = 0; one.marks_gaps && r < rows; ++r) {
        out[r * features_ + 1] = std::isnan(raw.row(r)[i]) ? 1 : 0;
      }
      out += one.marks_gaps ? 2 : 1;
      if (one.table.width == usual_width) {
        look_up<usual_width>(i, scaled, rows, shared.guesses, out);
      } else if (one.table.width > 0) {
        look_up<0>(i, scaled, rows, shared.guesses, out);
      }
      out += one.table.width;
    }
    for (const Embedding& embedding : encoder_->embeddings) {
      for (std::size_t r = 0; r < rows; ++r) {
        embedding.encode(shared.x.row(r), out + r * features_);
      }
      out += embedding.width;
    }
  }

  /// Writes the outputs of input `i`'s lookup. A `Width` other than 0 is the lookup's own, and lets
  /// the compiler make one SIMD vector of them.
  template <std::size_t Width, class Real>
  BPNN_INLINE void look_up(std::size_t i, const double* scaled, std::size_t rows,
                           SharedKnots::Guesses guesses, Real* out) const {
    const LookupTable& table = encoder_->inputs[i].table;
    // Copies, which the stores cannot change.
    const double* const knots = table.knots.data();
    const double* const values = table.values.data();
    const SharedKnots::Ticket ticket = tickets_[i];
    const std::size_t width = Width > 0 ? Width : table.width;
    const std::size_t inputs = count_;
    const std::size_t features = features_;
    for (std::size_t r = 0; r < rows; ++r, out += features) {
      const double u = scaled[r * inputs + i];
      const std::size_t guess = guesses.of(ticket, r);
      const double from = knots[guess];
      const double to = knots[guess + 1];
      const LookupTable::Place place = from <= u && u < to
                                           ? LookupTable::Place{guess, (u - from) / (to - from)}
                                           : table.locate(u);
      const double* const low = values + place.knot * width;
      const auto output = [=](std::size_t k) BPNN_INLINE_LAMBDA {
        return static_cast<Real>(LookupTable::between(low[k], low[width + k], place.fraction));
      };
      if constexpr (Width == usual_width) {
        const std::array<Real, Width> all{output(0), output(1), output(2), output(3)};
        std::memcpy(out, all.data(), sizeof(all));
      } else {
        for (std::size_t k = 0; k < width; ++k) {
          out[k] = output(k);
        }
      }
    }
  }

  std::size_t area(std::size_t rows) const {
    return round_up(rows * count_, max_lanes) + max_lanes;
  }

  MatrixView<const double> warp(const SharedRows& shared, std::size_t rows, double* out) const {
    for (std::size_t i = 0; i < count_; ++i) {
      const InputEncoding& one = encoder_->inputs[i];
      for (std::size_t r = 0; r < rows; ++r) {
        const double x = shared.x.row(r)[one.input];
        out[r * count_ + i] = one.log_from > 0 && x > one.log_from
                                  ? shared.logs.row(r)[one.input] - log_starts_[i]
                                  : one.warped(x);
      }
    }
    return {out, count_};
  }

  /// Writes u and the first feature of each input, row after row.
  template <class V>
  BPNN_INLINE void scale(MatrixView<const double> raw, std::size_t rows, double* scaled,
                         double* limited) const {
    const V infinity(std::numeric_limits<double>::infinity());
    const V largest(largest_feature_);
    for (std::size_t r = 0; r < rows; ++r, scaled += count_, limited += count_) {
      for (std::size_t i = 0; i < count_; i += V::size) {
        const V x = load_first<V>(raw.row(r) + i, std::min(V::size, count_ - i));
        V u = select(x <= infinity,  // a missing value gives 0
                     (x - load<V>(centres_.data() + i)) / load<V>(scales_.data() + i), V(0));
        store_at(scaled + i, u);
        if (clips_any_) {
          u = select(load<V>(clips_.data() + i) > V(0), InputEncoding::clip(u), u);
        }
        store_at(limited + i, simd::min(simd::max(u, -largest), largest));
      }
    }
  }

  const Encoder* encoder_;
  std::vector<SharedKnots::Ticket> tickets_;
  std::size_t count_;  // of the encoder's inputs
  std::size_t features_;
  double largest_feature_;
  Buffer<double> centres_;
  Buffer<double> scales_;
  Buffer<double> clips_;            // 1 or 0
  std::vector<double> log_starts_;  // the logarithms of `log_from`
  bool in_order_ = true;            // they are the model's first inputs, without logarithms
  bool clips_any_ = false;
};

}  // namespace bpnn::detail
