#pragma once

#include <bpnn/core/threads.hpp>
#include <bpnn/inspect/guided_sample.hpp>
#include <bpnn/model/model.hpp>

namespace bpnn::detail {

/// A model's mean predictions as one column is set to each of several *points*.
class ColumnSweep {
 public:
  /// The values that some of the inputs take.
  using Point = std::vector<std::pair<std::size_t, double>>;

  ColumnSweep(const Model& model, const DatasetView& data, std::vector<Point> settings)
      : model_(model.guessing_gaps()),
        data_(data),
        settings_(std::move(settings)),
        points_(settings_.size()),
        outputs_(model.outputs()) {}

  /// (points, outputs). The `rows` must be in random order, with weights above zero.
  Array<double> means(const Indices& rows) const {
    auto means = Array<double>::from_shape({points_, outputs_});
    // Three points are averaged over all rows, and guide the samples for the others.
    const auto is_guide = [&](std::size_t point) {
      return point == 0 || point == points_ / 2 || point + 1 == points_;
    };
    std::vector<double> weights;
    for (const std::size_t row : rows) {
      weights.push_back(data_.weight(row));
    }
    GuidedSample sample(std::move(weights), outputs_);
    for (std::size_t point = 0; point < points_; ++point) {
      if (is_guide(point)) {
        std::ranges::copy(sample.add_guide(predict(rows, point)), &means(point, 0));
      }
    }
    const Indices ordered = gathered(rows.data(), 1, sample.draw());
    const std::vector<double> tolerated = tolerated_errors(rows);
    for (std::size_t point = 0; point < points_; ++point) {
      if (!is_guide(point)) {
        std::ranges::copy(possible(estimate(sample, ordered, point, tolerated)), &means(point, 0));
      }
    }
    return means;
  }

 private:
  /// The standard error for each output, at which 2% of its target's deviation is four of them.
  std::vector<double> tolerated_errors(const Indices& rows) const {
    constexpr double share = 0.005;
    std::vector<double> errors;
    for (std::size_t k = 0; k < outputs_; ++k) {
      Moments target;
      for (const std::size_t row : rows) {
        target.add(data_.target(row, k), data_.weight(row));
      }
      errors.push_back(share * target.deviation());
    }
    return errors;
  }

  /// Takes more of the `ordered` rows until every output is precise enough, as it is with all.
  std::vector<double> estimate(const GuidedSample& sample, std::span<const std::size_t> ordered,
                               std::size_t point, const std::vector<double>& tolerated) const {
    constexpr std::size_t least_rows = 200;   // from which to trust a standard error
    constexpr std::size_t work = 20'000'000;  // multiplications for each point that are no burden
    std::vector<double> y;
    std::vector<double> means;
    for (std::size_t more = std::max(least_rows, work / model_.parameter_count());
         means.size() < outputs_; more = y.size() / outputs_ / 2) {
      const auto rest = ordered.subspan(y.size() / outputs_);
      std::ranges::copy(predict(rest.first(std::min(more, rest.size())), point),
                        std::back_inserter(y));
      means.clear();
      for (std::size_t k = 0; k < outputs_; ++k) {
        const auto [mean, standard_error] = sample.estimate(y, k);
        if (standard_error > tolerated[k]) {
          break;
        }
        means.push_back(mean);
      }
    }
    return means;
  }

  /// An estimate may pass a bound a little, and estimated probabilities may not add up to 1.
  std::vector<double> possible(std::vector<double> means) const {
    std::vector<Bounds> bounds = model_.parts().bounds;
    bounds.resize(outputs_, data_.has_classes() ? Bounds{0, 1} : Bounds{});
    std::ranges::transform(bounds, means, means.begin(), &Bounds::limit);
    if (data_.has_classes()) {
      multiply_all(means, 1 / std::accumulate(means.begin(), means.end(), 0.0));
    }
    return means;
  }

  std::vector<double> predict(std::span<const std::size_t> rows, std::size_t point) const {
    constexpr std::size_t block = 128;
    std::vector<double> y(rows.size() * outputs_);
    run_jobs((rows.size() + block - 1) / block, thread_count(0), [&](std::size_t job) {
      const auto some = rows.subspan(job * block, std::min(block, rows.size() - job * block));
      std::vector<double> x = gathered(data_.x, data_.inputs, some);
      for (std::size_t at = 0; at < x.size(); at += data_.inputs) {
        for (const auto& [input, value] : settings_[point]) {
          x[at + input] = value;
        }
      }
      model_.predict(Samples<double>(x.data(), {2, some.size(), data_.inputs}),
                     {&y[job * block * outputs_], some.size() * outputs_});
    });
    return y;
  }

  Model model_;
  const DatasetView& data_;
  std::vector<Point> settings_;
  std::size_t points_;
  std::size_t outputs_;
};

}  // namespace bpnn::detail
