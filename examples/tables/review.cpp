#include "review.hpp"

#include <iostream>

#include "../support/csv.hpp"
#include "../support/plot.hpp"

namespace example {
namespace {

/// The bounds beyond which a value is wild: past a gap of five times the range of all the others,
/// with at most one value in fifty out there.
std::pair<double, double> tame_range(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t spare = values.size() < 20 ? 0 : std::max<std::size_t>(1, values.size() / 50);
  std::size_t low = spare;
  std::size_t high = values.size() - 1 - spare;
  if (values[low] == values[high]) {  // a rare event, which is all there is to learn
    return {values.front(), values.back()};
  }
  const auto is_near = [&](double gap) { return gap <= 5 * (values[high] - values[low]); };
  while (high + 1 < values.size() && is_near(values[high + 1] - values[high])) {
    ++high;
  }
  while (low > 0 && is_near(values[low] - values[low - 1])) {
    --low;
  }
  return {values[low], values[high]};
}

template <class Value>
void keep_rows(std::vector<Value>& values, const std::vector<bool>& wild) {
  const std::size_t width = values.size() / wild.size();
  std::size_t kept = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!wild[i / width]) {
      values[kept++] = values[i];
    }
  }
  values.resize(kept);
}

Values actual_values(const Selection& data, const bpnn::FitSummary& summary, std::size_t target) {
  Values actual;
  for (const std::size_t row : summary.held_out_rows) {
    actual.push_back(data.targets[row * data.names.targets.size() + target]);
  }
  return actual;
}

}  // namespace

void remove_wild_targets(Selection& data) {
  const std::size_t targets = data.names.targets.size();
  std::vector<bool> wild(data.rows());
  RowMessages messages;
  for (std::size_t k = 0; k < targets; ++k) {
    std::vector<double> values;
    for (std::size_t r = 0; r < data.rows(); ++r) {
      values.push_back(data.targets[r * targets + k]);
    }
    const auto [low, high] = tame_range(values);
    for (std::size_t r = 0; r < data.rows(); ++r) {
      if (!wild[r] && (values[r] < low || values[r] > high)) {
        wild[r] = true;
        messages.add(data.lines[r], '"' + data.names.targets[k] + "\" is " + csv_number(values[r]) +
                                        ", far beyond the rest (" + csv_number(low) + " to " +
                                        csv_number(high) + ")");
      }
    }
  }
  messages.finish("left out as likely mistakes (--keep-outliers uses them)");
  keep_rows(data.inputs, wild);
  keep_rows(data.targets, wild);
  keep_rows(data.lines, wild);
}

void report_large_errors(const Selection& data, const bpnn::FitSummary& summary) {
  RowMessages messages;
  for (std::size_t k = 0; k < data.names.targets.size(); ++k) {
    const Values actual = actual_values(data, summary, k);
    const auto miss = [&](std::size_t i) {
      return std::abs(summary.held_out_predictions(i, k) - actual[i]);
    };
    std::vector<std::size_t> worst_first(actual.size());
    std::iota(worst_first.begin(), worst_first.end(), 0);
    std::ranges::sort(worst_first, std::greater(), miss);
    const double usual = miss(worst_first[(actual.size() + 9) / 10]);
    // In exact data a miss can dwarf the others and still be nothing.
    const double trivial = 1e-3 * (std::ranges::max(actual) - std::ranges::min(actual));
    for (const std::size_t i : worst_first) {
      if (miss(i) > std::max(6 * usual, trivial)) {
        std::ostringstream message;
        message << '"' << data.names.targets[k] << "\" is " << actual[i]
                << ", but the other rows suggest " << summary.held_out_predictions(i, k);
        messages.add(data.lines[summary.held_out_rows[i]], message.str());
      }
    }
  }
  messages.finish("with an error far beyond the rest, which are worth checking");
}

void plot_held_out(const std::filesystem::path& stem, const Selection& data,
                   const bpnn::Model& model, const bpnn::FitSummary& summary) {
  std::vector<Series> series;
  if (summary.classifier) {
    for (const std::string& label : model.classes()) {
      series.push_back({label, {}, {}, Style::points});
    }
    for (std::size_t i = 0; i < summary.held_out_rows.size(); ++i) {
      const std::size_t row = summary.held_out_rows[i];
      const auto k = std::ranges::find(model.classes(), data.labels[row]) - model.classes().begin();
      series[k].x.push_back(static_cast<double>(data.lines[row]));
      series[k].y.push_back(summary.held_out_predictions(i, k));
    }
    plot(stem, {data.names.targets[0] + ", held out", "line", "probability of the actual class"},
         series);
    return;
  }
  for (std::size_t k = 0; k < data.names.targets.size(); ++k) {
    series.push_back({data.names.targets[k], actual_values(data, summary, k),
                      xt::col(summary.held_out_predictions, static_cast<std::ptrdiff_t>(k)),
                      Style::points});
  }
  const std::array ends{std::ranges::min(data.targets), std::ranges::max(data.targets)};
  series.push_back({"perfect", ends, ends});
  plot(stem, {"Predicted against actual, held out", "actual", "predicted"}, series);
}

}  // namespace example
