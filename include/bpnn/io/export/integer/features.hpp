#pragma once

#include <bpnn/io/export/integer/interface.hpp>
#include <bpnn/io/export/integer/runtime.hpp>

namespace bpnn::detail {

/// What an int16_t that feeds a layer stands for: offset + step * the integer.
struct Quantum {
  double offset;
  double step;

  /// The integers from -32767 to 32767 cover this range.
  static Quantum covering(double low, double high) {
    return {(low + high) / 2, (high - low) / 65534};
  }
  double counts(double value) const { return step == 0 ? 0 : (value - offset) / step; }
};

/// Words for the runtime, and the steps that they use.
struct IntegerList : Words {
  std::uint16_t steps = 0;

  /// Adds a word that holds those of the steps that apply.
  void add_steps(std::initializer_list<std::pair<IntegerShape::Step, bool>> choices) {
    unsigned chosen = 0;
    for (const auto& [step, applies] : choices) {
      chosen |= applies ? unsigned{step} : 0U;
    }
    add(chosen);
    steps |= back();
  }
};

/// Writes the words that `IntegerNetworks::encode` reads.
class IntegerFeatures {
 public:
  IntegerFeatures(const IntegerInterface& integers, IntegerList& words)
      : integers_(integers), words_(words) {}

  const std::vector<Quantum>& features() const { return features_; }

  void add(const InputEncoding& one) {
    words_.add(one.input);
    const IntegerScale& scale = integers_.scale_of(one.input);
    // A gap and 0 must give the same feature.
    if (scale.low == 0 && scale.high == 1 && one.features() == 1 && one.scaled(0) == 0) {
      words_.add_steps({{IntegerShape::Flag, true}});
      features_.push_back(Quantum::covering(0, one.limited(one.scaled(scale.step()))));
      return;
    }
    words_.add_steps({{IntegerShape::Logarithmic, one.log_from > 0},
                      {IntegerShape::Clipped, one.clipped},
                      {IntegerShape::MarksGaps, one.marks_gaps},
                      {IntegerShape::Lookup, one.table.width > 0}});
    const Line position = add_position(one, scale);
    words_.add_long(position(0));
    if (one.clipped) {
      words_.add_long(std::max(1.0, position.slope * InputEncoding::clip_bound));
      features_.push_back({0, InputEncoding::clip_bound / UnitCurves::clip_height});
    } else {  // the leading 16 of the position's 30 bits
      features_.push_back(
          {(32768.5 * 16384 - position(0)) / position.slope, 16384 / position.slope});
    }
    if (one.marks_gaps) {
      features_.push_back(Quantum::covering(0, 1));
    }
    if (one.table.width > 0) {
      add_lookup(one.table, position);
    }
  }

  /// Each value is small enough that the sum of `count` fits.
  void add(const Embedding& one) {
    const double most = std::floor(32767 / static_cast<double>(one.count));
    const std::size_t rows = one.values.size() / one.width;
    words_.add(one.input);
    words_.add_steps({{IntegerShape::Embedded, true}});
    words_.add(one.count);
    words_.add(one.width);
    words_.add(rows == 0 ? most : 0);
    words_.add_long(static_cast<double>(rows));
    for (std::size_t k = 0; k < one.width; ++k) {
      double largest = rows == 0 ? 1 : 0;
      for (std::size_t r = 0; r < rows; ++r) {
        largest = std::max(largest, std::abs(one.values[r * one.width + k]));
      }
      features_.push_back({0, largest / most});
      for (std::size_t r = 0; r < rows; ++r) {
        words_.add(features_.back().counts(one.values[r * one.width + k]));
      }
    }
  }

 private:
  struct Line {
    double start;
    double slope;

    double operator()(double value) const { return start + slope * value; }
  };

  /// Adds the words for `next_scaled` that put all from `least` to `most` between 0 and 2^30.
  Line add_scaling(double least, double most) {
    const double origin = std::floor(least);
    if (most - origin >= 0x1p31) {
      reject_integer("an input's range or lookup table is too wide for its scale; clip it");
    }
    const int shift = 29 - std::ilogb((most - origin + 1) * 1.001);
    words_.add_long(-origin);
    words_.add(shift);
    return {-std::ldexp(origin, shift), std::ldexp(1.0, shift)};
  }

  /// Returns the position of each u.
  Line add_position(const InputEncoding& one, const IntegerScale& scale) {
    const bool logarithm = one.log_from > 0;
    Bounds span{static_cast<double>(logarithm ? std::max(scale.low, 0) : scale.low),
                static_cast<double>(logarithm ? std::max(scale.high, 0) : scale.high)};
    words_.add_long(span.low);
    words_.add_long(span.high);
    Line counts{scale.counts(one.centre), scale.counts(one.scale)};
    if (logarithm) {
      const double from = scale.counts(one.log_from);
      const Line placed = add_scaling(0, std::max(span.high, from));
      const double turn = std::max(1.0, std::round(placed(from)));
      IntegerArithmetic arithmetic;
      const auto log_of = [&](double value) -> double {
        return arithmetic.logarithm(static_cast<std::uint32_t>(value));
      };
      words_.add_long(turn);
      words_.add_long(0x1p30);
      const double start = log_of(turn);
      span = {start, IntegerArithmetic::LogE + log_of(std::max(turn, placed(span.high)))};
      constexpr double e = 65536 / std::numbers::ln2;
      counts = {start + e * (1 + one.centre - std::log(turn / placed(from))), e * one.scale};
    }
    const std::vector<double>& knots = one.table.knots;
    for (const double u : {0.0, one.clipped ? InputEncoding::clip_bound : 0,
                           knots.empty() ? 0 : knots.front(), knots.empty() ? 0 : knots.back()}) {
      span = {std::min(span.low, counts(u)), std::max(span.high, counts(u))};
    }
    const Line placed = add_scaling(span.low, span.high);
    return {placed(counts.start), placed.slope * counts.slope};
  }

  void add_lookup(const LookupTable& table, const Line& position) {
    const std::size_t first = features_.size();
    for (std::size_t k = 0; k < table.width; ++k) {
      Bounds range{table.values[k], table.values[k]};
      for (std::size_t at = k; at < table.values.size(); at += table.width) {
        range = {std::min(range.low, table.values[at]), std::max(range.high, table.values[at])};
      }
      features_.push_back(Quantum::covering(range.low, range.high));
    }
    words_.add(2 + table.width);
    words_.add((2 + table.width) * table.knots.size());
    double before = 0;
    for (std::size_t i = 0; i < table.knots.size(); ++i) {
      const double knot = std::round(position(table.knots[i]));
      words_.add_long(knot - std::exchange(before, knot));
      for (std::size_t k = 0; k < table.width; ++k) {
        words_.add(32768 + features_[first + k].counts(table.values[i * table.width + k]));
      }
    }
  }

  const IntegerInterface& integers_;
  IntegerList& words_;
  std::vector<Quantum> features_;
};

}  // namespace bpnn::detail
