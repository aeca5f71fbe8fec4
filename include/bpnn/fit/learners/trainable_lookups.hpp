#pragma once

#include <array>
#include <bpnn/fit/learners/features.hpp>
#include <cstring>

namespace bpnn::detail {

/// The lookup tables of an encoder while they are trained. The parameters are the rises from each
/// knot to the next, and a lookup is their running sum less half their total. One row's gradient
/// then moves a whole side of the lookup, which keeps it smooth where rows are few.
class TrainableLookups {
 public:
  /// Every lookup is stored this wide, so that a knot is one small SIMD vector.
  static constexpr std::size_t stored_width = 4;

  explicit TrainableLookups(const Features& features) {
    std::size_t knots = 0;
    for (const InputEncoding& encoding : features.encoder().inputs) {
      if (encoding.table.width > 0) {
        width_ = encoding.table.width;
        lookups_.push_back({knots, encoding.table.knots.size(), features.direction(encoding) != 0});
        knots += lookups_.back().knots + 1;  // a position on the last knot reads one further
      }
    }
    values_.resize(knots);
    slopes_.resize(knots);
  }

  std::size_t count() const { return lookups_.size(); }
  std::size_t parameters() const { return values_.size() * stored_width; }

  /// Computes the lookups from their rises.
  void build(const float* rises) {
    for (const Lookup& lookup : lookups_) {
      Knot sum{};
      for (std::size_t k = lookup.first; k + 1 < lookup.first + lookup.knots; ++k) {
        sum = plus(sum, -0.5F, read(rises + k * stored_width));
      }
      for (std::size_t k = lookup.first; k < lookup.first + lookup.knots; ++k) {
        values_[k] = sum;
        sum = plus(sum, 1, read(rises + k * stored_width));
      }
    }
  }

  /// Writes one row's outputs, and may overwrite the 3 values after them.
  void look_up(const float* positions, float* out) const {
    for (const Lookup& lookup : lookups_) {
      const auto [knot, fraction] = split(lookup, *positions++);
      const Knot value = plus(values_[knot], fraction, plus(values_[knot + 1], -1, values_[knot]));
      std::memcpy(out, value.data(), sizeof(value));
      out += width_;
    }
  }

  /// Adds one row's derivatives by the outputs, of which it may read 3 too many.
  void accumulate(const float* positions, const float* by_output) {
    for (const Lookup& lookup : lookups_) {
      const auto [knot, fraction] = split(lookup, *positions++);
      const Knot slope = read(by_output);
      slopes_[knot] = plus(slopes_[knot], 1 - fraction, slope);
      slopes_[knot + 1] = plus(slopes_[knot + 1], fraction, slope);
      by_output += width_;
    }
  }

  /// Turns what was accumulated into the gradient by the rises, and starts afresh.
  void take_gradient(float* gradient) {
    for (const Lookup& lookup : lookups_) {
      Knot sum{};
      for (std::size_t k = lookup.first; k < lookup.first + lookup.knots; ++k) {
        sum = plus(sum, 0.5F, slopes_[k]);
      }
      for (std::size_t k = lookup.first; k + 1 < lookup.first + lookup.knots; ++k) {
        sum = plus(sum, -1, slopes_[k]);
        std::memcpy(gradient + k * stored_width, sum.data(), sizeof(sum));
      }
    }
    std::fill(slopes_.begin(), slopes_.end(), Knot{});
  }

  /// Keeps the lookups of monotonic inputs from falling.
  void project(float* rises) const {
    for (const Lookup& lookup : lookups_) {
      for (std::size_t i = 0; lookup.rising && i < lookup.knots * stored_width; ++i) {
        rises[lookup.first * stored_width + i] =
            std::max(rises[lookup.first * stored_width + i], 0.0F);
      }
    }
  }

  /// As `Features::member` takes them.
  std::vector<double> values() const {
    std::vector<double> all;
    for (const Lookup& lookup : lookups_) {
      for (std::size_t k = lookup.first; k < lookup.first + lookup.knots; ++k) {
        all.insert(all.end(), values_[k].data(), values_[k].data() + width_);
      }
    }
    return all;
  }

 private:
  using Knot = std::array<float, stored_width>;

  struct Lookup {
    std::size_t first;
    std::size_t knots;
    bool rising;
  };

  static Knot read(const float* from) { return {from[0], from[1], from[2], from[3]}; }

  static Knot plus(Knot a, float factor, Knot b) {
    return {a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2], a[3] + factor * b[3]};
  }

  static std::pair<std::size_t, float> split(const Lookup& lookup, float position) {
    const auto knot = static_cast<int>(position);
    return {lookup.first + knot, position - static_cast<float>(knot)};
  }

  std::vector<Lookup> lookups_;
  std::size_t width_ = 0;
  std::vector<Knot> values_;
  std::vector<Knot> slopes_;
};

}  // namespace bpnn::detail
