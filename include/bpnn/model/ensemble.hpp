#pragma once

#include <bpnn/core/scratch.hpp>
#include <bpnn/core/statistics.hpp>
#include <bpnn/model/packed_encoder.hpp>
#include <bpnn/model/packed_mlp.hpp>
#include <new>
#include <span>
#include <variant>

namespace bpnn::detail {

/// Evaluates the weighted sum of some members, which must outlive it.
class Ensemble {
 public:
  /// Rows at a time: enough to reuse each weight, and few enough to stay in the cache.
  static constexpr std::size_t block = 64;

  Ensemble(std::span<const Member> members, std::size_t inputs, std::size_t outputs)
      : members_(members), knots_(members), inputs_(inputs), outputs_(outputs) {
    for (std::size_t m = 0; m < members.size(); ++m) {
      const Member& member = members[m];
      encoders_.emplace_back(member, knots_.tickets(m));
      networks_.push_back(member.single_precision ? Packed(PackedMlp<float>(member.mlp))
                                                  : Packed(PackedMlp<double>(member.mlp)));
      for (const InputEncoding& one : member.encoder.inputs) {
        if (one.log_from > 0) {
          logged_.push_back(one.input);
        }
      }
    }
    std::ranges::sort(logged_);
    logged_.erase(std::unique(logged_.begin(), logged_.end()), logged_.end());
    room_for_one_ = room_for(1);
  }

  std::size_t inputs() const { return inputs_; }
  std::size_t outputs() const { return outputs_; }

  /// Needed after a change to the centres or scales of the members' inputs.
  void read_scaling() {
    for (PackedEncoder& encoder : encoders_) {
      encoder.read_scaling();
    }
  }

  void predict(const double* x, std::size_t rows, double* out) const {
    zero_few(out, rows * outputs_);
    each_output(x, rows, [out](std::size_t at, double share, double y) { out[at] += share * y; });
  }

  /// Also sets the members' weighted standard deviation.
  void predict(const double* x, std::size_t rows, double* out, double* spread) const {
    std::fill_n(out, rows * outputs_, 0);
    std::vector<Moments> given(rows * outputs_);
    each_output(x, rows, [&](std::size_t at, double share, double y) {
      out[at] += share * y;  // summed as above, so that both give the same bits
      given[at].add(y, share);
    });
    for (const Moments& values : given) {
      *spread++ = values.deviation() * std::sqrt(values.total());  // shares need not add up to 1
    }
  }

  /// For each block of rows, and each member, calls `visit(member, network, features,
  /// first_row, rows, spare)`. The features begin the memory that the `PackedMlp` needs, and
  /// `spare` has room for the member's outputs.
  template <class Visit>
  void each_encoded(const double* x, std::size_t rows, const Visit& visit) const {
    const Room room = rows == 1 ? room_for_one_ : room_for(std::min(rows, block));
    with_scratch<double>(room.network + room.encoder + room.cells + room.logs, [&](double* memory) {
      double* const spare = memory + room.network;
      auto* const cells = reuse<std::size_t>(spare + room.encoder, room.cells);
      for (std::size_t first = 0; first < rows; first += block) {
        const std::size_t count = std::min(block, rows - first);
        const MatrixView<const double> some{x + first * inputs_, inputs_};
        const SharedRows shared{some, take_logs(some, count, spare + room.encoder + room.cells),
                                knots_.find(some, count, cells)};
        for (std::size_t m = 0; m < members_.size(); ++m) {
          const auto run = [&]<class Real>(const PackedMlp<Real>& network) {
            Real* const features = reuse<Real>(memory, network.memory_size(count));
            encoders_[m].encode(shared, count, spare, features);
            visit(members_[m], network, features, first, count, spare);
          };
          std::visit(run, networks_[m]);
        }
      }
    });
  }

 private:
  using Packed = std::variant<PackedMlp<double>, PackedMlp<float>>;

  /// The parts of the working memory, in doubles.
  struct Room {
    std::size_t network = 0;
    std::size_t encoder = 0;
    std::size_t cells = 0;
    std::size_t logs = 0;
  };

  /// One piece of memory serves every type, so that a sample takes little of the stack.
  template <class Value>
  static Value* reuse(double* memory, std::size_t count) {
    static_assert(sizeof(Value) <= sizeof(double));
    return ::new (static_cast<void*>(memory)) Value[count];
  }

  Room room_for(std::size_t rows) const {
    Room room{.cells = rows * knots_.searches(), .logs = logged_.empty() ? 0 : rows * inputs_};
    const auto doubles = [rows]<class Real>(const PackedMlp<Real>& network) {
      return network.memory_size(rows) * sizeof(Real) / sizeof(double);
    };
    for (std::size_t m = 0; m < members_.size(); ++m) {
      room.network = std::max(room.network, std::visit(doubles, networks_[m]));
      room.encoder = std::max(
          {room.encoder, encoders_[m].memory_size(rows), rows * members_[m].shares.size()});
    }
    return room;
  }

  MatrixView<const double> take_logs(MatrixView<const double> x, std::size_t rows,
                                     double* out) const {
    for (const std::size_t i : logged_) {
      for (std::size_t r = 0; r < rows; ++r) {
        out[r * inputs_ + i] = x.row(r)[i] > 0 ? std::log(x.row(r)[i]) : 0;
      }
    }
    return {out, inputs_};
  }

  /// Calls `visit(row * outputs + output, share, value)` for each output of each member.
  template <class Visit>
  void each_output(const double* x, std::size_t rows, const Visit& visit) const {
    each_encoded(x, rows,
                 [&](const Member& member, const auto& network, auto* features, std::size_t first,
                     std::size_t count, double* z) {
                   const std::size_t width = member.shares.size();
                   write_outputs(member.mlp, network.predict(features, count), count, z);
                   for (std::size_t k = 0; k < width; ++k) {
                     const TargetEncoding target = member.encoder.targets[k];
                     const double share = member.shares[k];
                     for (std::size_t r = 0; r < count; ++r) {
                       visit((first + r) * outputs_ + target.output, share,
                             target.decode(z[r * width + k]));
                     }
                   }
                 });
  }

  std::span<const Member> members_;
  SharedKnots knots_;
  std::vector<PackedEncoder> encoders_;
  std::vector<Packed> networks_;
  std::vector<std::size_t> logged_;  // the inputs whose logarithm some member takes
  std::size_t inputs_;
  std::size_t outputs_;
  Room room_for_one_;
};

}  // namespace bpnn::detail
