#pragma once

#include <bpnn/data/column_sample.hpp>
#include <bpnn/fit/validation/out_of_fold.hpp>
#include <bpnn/inspect/figures.hpp>
#include <bpnn/model/bounds.hpp>

// What the summary tells the user about the rows and the targets.
namespace bpnn::detail {

inline std::vector<std::string> bounds_notices(const DatasetView& data,
                                               const std::vector<Bounds>& bounds) {
  std::vector<std::string> ranges;
  for (std::size_t k = 0; k < bounds.size(); ++k) {
    const auto [low, high] = bounds[k];
    if (bounds[k] != Bounds{}) {
      ranges.push_back(text('"', data.target_name(k), "\" stay ",
                            std::isinf(high)  ? text("at or above ", low)
                            : std::isinf(low) ? text("at or below ", high)
                                              : text("between ", low, " and ", high)));
    }
  }
  if (ranges.empty()) {
    return {};
  }
  return {text("Predictions and intervals of ", ranges.front(), ", since its values pile up there.",
               ranges.size() > 1 ? text(" So do those of ", ranges.size() - 1, " more.") : "",
               " To change that, set `bounds` (--bounds).")};
}

/// Gathers the notices that follow from the held-out rows.
class HeldOutNotices {
 public:
  HeldOutNotices(const OutOfFold& held_out, Task task)
      : held_out_(held_out), data_(held_out.data()), task_(std::move(task)) {}

  std::vector<std::string> list(const Clusters& clusters, double effective_rows) {
    note_dependence(clusters, effective_rows);
    if (const auto column = own_past_column(data_)) {
      notices_.push_back(text(
          '"', data_.column_name(*column),
          "\" holds earlier values of a target, so the error is that of a prediction from measured "
          "ones. "
          "Run on its own predictions, the model may do far worse. For that, use `fit_dynamics`."));
    }
    for (std::size_t k = 0; !data_.has_classes() && k < held_out_.width(); ++k) {
      const ColumnSample target(data_.y + k, data_.targets, held_out_.rows());
      if (data_.targets == 1 && !clusters.standards()) {
        note_whole_numbers(target);
      }
      if (!note_angle(k, target)) {
        note_large_residuals(k, target);
      }
    }
    if (suspects_ > most_listed) {
      notices_.push_back(
          text(suspects_ - most_listed, " more values have an error far beyond the rest."));
    }
    return std::move(notices_);
  }

 private:
  static constexpr std::size_t most_listed = 5;

  double residual(std::size_t i, std::size_t k) const {
    return task_.residual(k, held_out_.predicted(i, k), held_out_.actual(i, k));
  }

  void note_dependence(const Clusters& clusters, double effective_rows) {
    if (const auto column = clusters.wandering()) {
      notices_.push_back(text(
          "The rows look like a series, since \"", data_.column_name(*column),
          "\" wanders in row order. They were held out in contiguous blocks, so the error is that "
          "on a new stretch. If they are independent, set `series` to false (--series no)."));
    }
    if (const auto column = clusters.time()) {
      notices_.push_back(text("The rows are a series in the order of \"",
                              data_.column_name(*column),
                              "\", and were held out in blocks of time. If they are independent, "
                              "set `series` to false (--series no)."));
    }
    const double independent = std::min(effective_rows, held_out_.effective_clusters());
    if (const auto& standards = clusters.standards()) {
      notices_.push_back(
          text("The rows look like repeats of ", standards->rows.size(), " standards, along \"",
               data_.column_name(standards->column),
               "\". Each but the lowest and the highest was held out whole, so the error is that "
               "between standards. With so few, it is rough."));
    } else if (independent < tuning::few_independent_rows &&

               independent < 0.8 * static_cast<double>(held_out_.size())) {
      const bool has_replicates =
          data_.groups.empty() && !clusters.is_series() && std::ranges::max(clusters.sizes()) > 1;
      notices_.push_back(
          text(clusters.is_series()
                   ? "Since neighbouring rows err alike, the "
                   : "Since they come in groups or replicates, or have uneven weights, the ",
               held_out_.size(), " held-out rows count as few independent ones: about ",
               std::round(independent), ". The error is therefore a rough estimate",
               data_.has_classes() ? "." : ", and the intervals allow for that.",
               has_replicates ? " Rows with equal inputs were held out together, so "
                                "it is the error at settings that were not measured."
                              : ""));
    }
  }

  void note_whole_numbers(const ColumnSample& target) {
    constexpr std::size_t most_levels = 10;
    const std::vector<double> levels = target.knots(most_levels);
    if (levels.size() > 1 && levels.size() <= most_levels &&
        5 * levels.size() <= target.sorted.size() &&
        std::ranges::all_of(target.sorted, [&](double y) {
          return y == std::round(y) && std::ranges::binary_search(levels, y);
        })) {
      notices_.push_back(text('"', data_.target_name(0),
                              "\" was fitted as a number, but takes only ", levels.size(),
                              " whole values. If they stand for classes, use `fit_classifier` or "
                              "`classify` (--classify)."));
    }
  }

  /// The target spans about one turn, and its errors are clearly smaller the other way round.
  bool note_angle(std::size_t k, const ColumnSample& target) {
    for (const double turn : {360.0, 2 * std::numbers::pi, 24.0}) {
      const double span = (target.at(1) - target.at(0)) / turn;
      Moments plain;
      Moments wrapped;
      std::size_t beyond_half = 0;
      for (std::size_t i = 0; span > 0.9 && span < 1.001 && i < held_out_.size(); ++i) {
        plain.add(residual(i, k), held_out_.weight(i));
        wrapped.add(std::remainder(residual(i, k), turn), held_out_.weight(i));
        beyond_half += std::abs(residual(i, k)) > turn / 2 ? 1 : 0;
      }
      if (beyond_half > 1 && wrapped.root_mean_square() < 0.9 * plain.root_mean_square()) {
        notices_.push_back(text('"', data_.target_name(k),
                                "\" looks like an angle that wraps round at ", rounded(turn),
                                ", which no smooth function can follow. Fit its sine and cosine "
                                "instead, and take atan2 of the predictions."));
        return true;
      }
    }
    return false;
  }

  /// Names the rows whose residual is far beyond the rest, which may be mistakes.
  void note_large_residuals(std::size_t k, const ColumnSample& target) {
    std::vector<double> keys;  // negative, so that the largest come first
    for (std::size_t i = 0; i < held_out_.size(); ++i) {
      keys.push_back(std::fmin(-std::abs(residual(i, k)), 0));
    }
    const Indices order = ranking(keys);
    // In exact data a residual can dwarf the others and still be nothing.
    const double limit =
        std::max(tuning::suspect_residual *
                     -keys[order[std::min((order.size() + 9) / 10, order.size() - 1)]],
                 0.05 * (task_.is_log(k) ? 1 : target.deviation()));
    for (std::size_t i = 0; i < order.size() && -keys[order[i]] > limit; ++i) {
      const std::size_t row = held_out_.rows()[order[i]];
      if (++suspects_ <= most_listed) {
        notices_.push_back(text(
            data_.lines.empty() ? text("row ", row) : text("line ", data_.lines[row]), ": \"",
            data_.target_name(k), "\" is ", data_.target(row, k), ", but the other rows suggest ",
            rounded(held_out_.predicted(order[i], k)), ". It was fitted, and is worth checking."));
      }
    }
  }

  const OutOfFold& held_out_;  // for all the outputs, in their order
  const DatasetView& data_;
  Task task_;
  std::vector<std::string> notices_;
  std::size_t suspects_ = 0;
};

}  // namespace bpnn::detail
