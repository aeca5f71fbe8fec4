#pragma once

#include <array>
#include <bpnn/fit/learners/features.hpp>
#include <cstring>

namespace bpnn::detail {

/// The lookup tables of an encoder while they are trained. The parameters are the rises from each
/// knot to the next, and a table is their running sum less half their total. One row's gradient
/// then moves a whole side of the table, which keeps it smooth where rows are few.
class TrainableTables {
 public:
  /// Every table is stored this wide, so that a knot is one small SIMD vector.
  static constexpr std::size_t max_width = 4;

  explicit TrainableTables(const Features& features) {
    std::size_t knots = 0;
    for (const InputEncoding& encoding : features.encoder().inputs) {
      if (encoding.table.width > 0) {
        width_ = encoding.table.width;
        tables_.push_back({knots, encoding.table.knots.size(), features.direction(encoding) != 0});
        knots += tables_.back().knots + 1;  // a position on the last knot reads one further
      }
    }
    values_.resize(knots);
    slopes_.resize(knots);
  }

  std::size_t count() const { return tables_.size(); }
  std::size_t outputs() const { return count() * width_; }
  std::size_t parameters() const { return values_.size() * max_width; }

  /// Computes the tables from their rises.
  void build(const float* rises) {
    for (const Table& table : tables_) {
      Knot sum{};
      for (std::size_t k = table.first; k + 1 < table.first + table.knots; ++k) {
        sum = plus(sum, -0.5F, read(rises + k * max_width));
      }
      for (std::size_t k = table.first; k < table.first + table.knots; ++k) {
        values_[k] = sum;
        sum = plus(sum, 1, read(rises + k * max_width));
      }
    }
  }

  /// Writes one row's `outputs()`, and may overwrite the 3 values after them.
  void look_up(const float* positions, float* out) const {
    for (const Table& table : tables_) {
      const auto [knot, fraction] = split(table, *positions++);
      const Knot value = plus(values_[knot], fraction, plus(values_[knot + 1], -1, values_[knot]));
      std::memcpy(out, value.data(), sizeof(value));
      out += width_;
    }
  }

  /// Adds one row's derivatives by the `outputs()`, of which it may read 3 too many.
  void accumulate(const float* positions, const float* by_output) {
    for (const Table& table : tables_) {
      const auto [knot, fraction] = split(table, *positions++);
      const Knot slope = read(by_output);
      slopes_[knot] = plus(slopes_[knot], 1 - fraction, slope);
      slopes_[knot + 1] = plus(slopes_[knot + 1], fraction, slope);
      by_output += width_;
    }
  }

  /// Turns what was accumulated into the gradient by the rises, and starts afresh.
  void take_gradient(float* gradient) {
    for (const Table& table : tables_) {
      Knot sum{};
      for (std::size_t k = table.first; k < table.first + table.knots; ++k) {
        sum = plus(sum, 0.5F, slopes_[k]);
      }
      for (std::size_t k = table.first; k + 1 < table.first + table.knots; ++k) {
        sum = plus(sum, -1, slopes_[k]);
        std::memcpy(gradient + k * max_width, sum.data(), sizeof(sum));
      }
    }
    std::fill(slopes_.begin(), slopes_.end(), Knot{});
  }

  /// Keeps the tables of monotonic inputs from falling.
  void project(float* rises) const {
    for (const Table& table : tables_) {
      for (std::size_t i = 0; table.rising && i < table.knots * max_width; ++i) {
        rises[table.first * max_width + i] = std::max(rises[table.first * max_width + i], 0.0F);
      }
    }
  }

  /// As `Features::member` takes them.
  std::vector<double> values() const {
    std::vector<double> all;
    for (const Table& table : tables_) {
      for (std::size_t k = table.first; k < table.first + table.knots; ++k) {
        all.insert(all.end(), values_[k].data(), values_[k].data() + width_);
      }
    }
    return all;
  }

 private:
  using Knot = std::array<float, max_width>;

  struct Table {
    std::size_t first;
    std::size_t knots;
    bool rising;
  };

  static Knot read(const float* from) { return {from[0], from[1], from[2], from[3]}; }

  static Knot plus(Knot a, float factor, Knot b) {
    return {a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2], a[3] + factor * b[3]};
  }

  static std::pair<std::size_t, float> split(const Table& table, float position) {
    const auto knot = static_cast<int>(position);
    return {table.first + knot, position - static_cast<float>(knot)};
  }

  std::vector<Table> tables_;
  std::size_t width_ = 0;
  std::vector<Knot> values_;
  std::vector<Knot> slopes_;
};

}  // namespace bpnn::detail
