#pragma once

#include <bpnn/core/positions.hpp>
#include <bpnn/core/shrinkage.hpp>
#include <bpnn/data/additive_problem.hpp>
#include <cstdint>

namespace bpnn::detail {

/// Ridge regression on a linear function of the plain inputs, plus one effect for each category and
/// each word. It is solved by conjugate gradients, in time that is in proportion to the rows.
class AdditiveModel {
 public:
  /// The `rows` must be in random order. `parts` divides them, for `effects` to leave one part out.
  AdditiveModel(const DatasetView& data, std::span<const std::size_t> rows, Indices parts,
                std::vector<PositionTerm> terms)
      : data_(data),
        rows_(rows),
        parts_(std::move(parts)),
        terms_(std::move(terms)),
        weights_(data.weights_of(rows)) {
    multiply_all(weights_, static_cast<double>(rows.size()) /
                               std::accumulate(weights_.begin(), weights_.end(), 0.0));
    for (const PositionTerm& term : terms_) {
      firsts_.push_back(firsts_.back() + term.size);
    }
    penalties_.assign(firsts_.back(), word_penalty);
    for (const std::size_t row : rows) {
      for (std::size_t t = 0; t < terms_.size(); ++t) {
        for (const double position : std::span(data.row(row) + terms_[t].input, terms_[t].count)) {
          if (const auto place = nearest_position(position, terms_[t].size)) {
            cells_.push_back(static_cast<std::uint32_t>(firsts_[t] + *place));
          }
        }
      }
      starts_.push_back(cells_.size());
    }
  }

  /// Where a term's effects begin.
  std::size_t first_of(std::size_t term) const { return firsts_[term]; }

  /// The `targets` less their linear part. It also sets each term's penalty to suit them.
  std::vector<double> without_linear_part(std::vector<double> targets) {
    measure_plain_inputs();
    std::vector<double> solution(firsts_.back() + plain_.size() + 1);
    std::vector<double> rest = targets;
    std::vector<float> inputs(plain_.size() + 1);
    const std::size_t sampled = dense_.size() / inputs.size();
    // The first penalties count the linear part as noise, so a second round chooses them without
    // it.
    for (int round = 0; round < 2; ++round) {
      choose_penalties(rest, solution);
      solve(targets, no_part, sampled, solution);
      for (std::size_t i = 0; i < rows_.size(); ++i) {
        rest[i] = targets[i] - linear_part(plain_inputs(i, inputs), solution);
      }
    }
    return rest;
  }

  /// The effects of all terms together on the `targets`, from the rows outside one `part`.
  std::vector<double> effects(const std::vector<double>& targets, std::size_t part) const {
    std::vector<double> solution(firsts_.back());
    solve(targets, part, rows_.size(), solution);
    return solution;
  }

  /// The sum of the `effects` of the row at `i`.
  double sum(std::size_t i, const std::vector<double>& effects) const {
    double total = 0;
    for (const std::uint32_t cell : cells_of(i)) {
      total += effects[cell];
    }
    return total;
  }

  /// For each term by itself, the sums of the `targets` of the rows outside one `part`.
  std::vector<CategorySums> sums(const std::vector<double>& targets, std::size_t part) const {
    return sums_of([&](std::size_t i, std::size_t /*cell*/) { return targets[i]; }, part);
  }

 private:
  static constexpr std::size_t no_part = SIZE_MAX;
  /// A word in three rows, the fewest that are stored, keeps half of its effect. The penalty is not
  /// estimated as a category's is, since that analysis of variance needs one position in each row.
  static constexpr double word_penalty = 3;

  struct PlainInput {
    std::size_t input;
    double mean;
    double factor;
  };

  std::span<const std::uint32_t> cells_of(std::size_t i) const {
    return {cells_.data() + starts_[i], cells_.data() + starts_[i + 1]};
  }

  template <class Value>
  std::vector<CategorySums> sums_of(const Value& value, std::size_t part) const {
    std::vector<CategorySums> all;
    for (const PositionTerm& term : terms_) {
      all.emplace_back(term.size);
    }
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      for (std::size_t t = 0; const std::uint32_t cell : cells_of(i)) {
        while (cell >= firsts_[t + 1]) {
          ++t;
        }
        all[t].add(cell - firsts_[t], value(i, cell), parts_[i] == part ? 0 : weights_[i]);
      }
    }
    return all;
  }

  /// Each from what the other terms leave of the `targets`.
  void choose_penalties(std::vector<double> targets, const std::vector<double>& effects) {
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      targets[i] -= sum(i, effects);
    }
    const auto all = sums_of(
        [&](std::size_t i, std::size_t cell) { return targets[i] + effects[cell]; }, no_part);
    for (std::size_t t = 0; t < terms_.size(); ++t) {
      std::fill_n(penalties_.data() + firsts_[t], terms_[t].size,
                  terms_[t].has_words ? word_penalty : all[t].prior_weight());
    }
  }

  /// The linear part is fitted to as many rows as take little memory.
  void measure_plain_inputs() {
    constexpr std::size_t most_values = 2'000'000;  // 8 MB
    constexpr std::size_t least_rows = 1000;        // so that a very wide table has some
    if (!dense_.empty()) {
      return;
    }
    const auto sample =
        rows_.first(std::min(rows_.size(), most_values / data_.inputs + least_rows));
    for (const auto& span : data_.columns()) {
      for (std::size_t i = span.first;
           !span.column.has_positions() && i < span.first + span.count(); ++i) {
        Moments moments;
        for (const std::size_t row : sample) {
          moments.add(data_.row(row)[i]);
        }
        if (moments.deviation() > 0) {
          plain_.push_back({i, moments.mean(), 1 / moments.deviation()});
        }
      }
    }
    dense_.resize(sample.size() * (plain_.size() + 1));
    for (std::size_t i = 0; i < sample.size(); ++i) {
      write_plain_inputs(sample[i], &dense_[i * (plain_.size() + 1)]);
    }
  }

  /// Standardised and clipped, and then a constant.
  void write_plain_inputs(std::size_t row, float* out) const {
    constexpr double bound = 4;  // deviations, so that one wild value cannot set a slope
    for (const auto& [input, mean, factor] : plain_) {
      const double standard = (data_.row(row)[input] - mean) * factor;
      *out++ = std::isnan(standard) ? 0 : static_cast<float>(std::clamp(standard, -bound, bound));
    }
    *out = 1;
  }

  /// Those of the row at `i`. Beyond the sample they are written to `spare`, which has their size.
  const float* plain_inputs(std::size_t i, std::vector<float>& spare) const {
    if (i * spare.size() < dense_.size()) {
      return &dense_[i * spare.size()];
    }
    write_plain_inputs(rows_[i], spare.data());
    return spare.data();
  }

  double linear_part(const float* inputs, const std::vector<double>& solution) const {
    return std::inner_product(solution.data() + firsts_.back(), solution.data() + solution.size(),
                              inputs, 0.0);
  }

  /// For each unknown, the sum over the rows of its input times the row's weight and `value`.
  template <class Value>
  std::vector<double> correlate(const Value& value, std::size_t part, std::size_t rows,
                                std::size_t unknowns) const {
    const std::size_t width = unknowns - firsts_.back();
    std::vector<double> out(unknowns);
    for (std::size_t i = 0; i < rows; ++i) {
      if (parts_[i] != part) {
        const double weighted = weights_[i] * value(i);
        for (const std::uint32_t cell : cells_of(i)) {
          out[cell] += weighted;
        }
        for (std::size_t j = 0; j < width; ++j) {
          out[firsts_.back() + j] += weighted * dense_[i * width + j];
        }
      }
    }
    return out;
  }

  /// Improves the `solution` on the first `rows`. If it is longer than the effects, the rest is the
  /// linear part.
  void solve(const std::vector<double>& targets, std::size_t part, std::size_t rows,
             std::vector<double>& solution) const {
    constexpr int most_steps = 15;      // the effects are only features, and need not be exact
    constexpr double tolerance = 1e-6;  // of the squared gradient
    const std::size_t size = solution.size();
    const std::size_t width = size - firsts_.back();
    const auto predicted = [&](std::size_t i, const std::vector<double>& values) {
      return sum(i, values) + linear_part(dense_.data() + i * width, values);
    };
    std::vector<double> penalties = penalties_;
    // A ridge for slopes that together explain four times as much variance as the noise has.
    penalties.resize(size, static_cast<double>(width) / 4);
    std::vector<double> diagonal =
        correlate([](std::size_t) { return 1; }, part, rows, firsts_.back());
    diagonal.resize(size, static_cast<double>(rows));
    std::vector<double> residual = correlate(
        [&](std::size_t i) { return targets[i] - predicted(i, solution); }, part, rows, size);
    for (std::size_t p = 0; p < size; ++p) {
      diagonal[p] += penalties[p];
      residual[p] -= penalties[p] * solution[p];
    }
    std::vector<double> direction(size);
    double first_norm = 0;
    double last_norm = 1;
    for (int step = 0; step < most_steps; ++step) {
      double norm = 0;
      for (std::size_t p = 0; p < size; ++p) {
        norm += residual[p] * residual[p] / diagonal[p];
      }
      first_norm = step == 0 ? norm : first_norm;
      if (!(norm > tolerance * first_norm)) {
        break;
      }
      for (std::size_t p = 0; p < size; ++p) {
        direction[p] = residual[p] / diagonal[p] + norm / last_norm * direction[p];
      }
      std::vector<double> change =
          correlate([&](std::size_t i) { return predicted(i, direction); }, part, rows, size);
      double curvature = 0;
      for (std::size_t p = 0; p < size; ++p) {
        curvature += direction[p] * (change[p] += penalties[p] * direction[p]);
      }
      for (std::size_t p = 0; p < size; ++p) {
        solution[p] += norm / curvature * direction[p];
        residual[p] -= norm / curvature * change[p];
      }
      last_norm = norm;
    }
  }

  const DatasetView& data_;
  std::span<const std::size_t> rows_;
  Indices parts_;
  std::vector<PositionTerm> terms_;
  std::vector<double> weights_;  // with a mean of 1
  Indices firsts_{0};
  std::vector<double> penalties_;     // of each effect
  std::vector<std::uint32_t> cells_;  // the effects that apply, row after row
  Indices starts_{0};
  std::vector<PlainInput> plain_;
  std::vector<float> dense_;  // the plain inputs of the first rows
};

}  // namespace bpnn::detail
