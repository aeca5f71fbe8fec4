#include "panels.hpp"

#include <map>

namespace example {
namespace {

// What one panel can show legibly.
constexpr std::size_t most_points = 1000;
constexpr std::size_t most_periods = 100;
constexpr std::size_t most_categories = 12;
constexpr std::size_t most_matrix_classes = 30;
constexpr std::size_t title_letters = 36;
constexpr std::size_t vertical_letters = 24;
constexpr std::size_t label_letters = 14;

/// Cuts out the middle, since long names often differ only at the end.
std::string shortened(const std::string& name, std::size_t letters) {
  std::vector<std::size_t> starts;  // of the letters in UTF-8
  for (std::size_t i = 0; i < name.size(); ++i) {
    if ((static_cast<unsigned char>(name[i]) & 0xC0U) != 0x80U) {
      starts.push_back(i);
    }
  }
  if (starts.size() <= letters) {
    return name;
  }
  return name.substr(0, starts[letters / 2]) + "…" +
         name.substr(starts[starts.size() - (letters - 1) / 2]);
}

/// How to show the times of a column, or nothing if it holds none.
std::string time_format(const bpnn::Column& column, const std::vector<double>& times) {
  if (column.kind != bpnn::Column::Kind::date || times.empty()) {
    return "";
  }
  const double span = std::ranges::max(times) - std::ranges::min(times);
  return span < 2 * bpnn::Calendar::day    ? "%H:%M"
         : span < bpnn::Calendar::year / 2 ? "%d %b"
                                           : "%Y-%m";
}

/// Of many categories, those with the highest and the lowest effect on the output.
std::vector<std::size_t> shown_categories(const bpnn::Effect& effect, std::size_t output) {
  const std::vector<double> heights = curve_of(effect, output);
  std::vector<std::size_t> shown = largest(heights, heights.size());
  if (shown.size() > most_categories) {
    shown.erase(shown.begin() + most_categories / 2, shown.end() - most_categories / 2);
  }
  return shown;
}

/// Weighted sums over the held-out rows of one time or period.
struct Period {
  double weight = 0;
  double time = 0;
  double actual = 0;
  double predicted = 0;

  void add(const Period& more) {
    weight += more.weight;
    time += more.time;
    actual += more.actual;
    predicted += more.predicted;
  }
};

/// Joins neighbouring times, since the single rows of a long series are only a cloud.
std::vector<Period> joined(const std::map<double, Period>& times) {
  const std::size_t length = (times.size() + most_periods - 1) / most_periods;
  std::vector<Period> periods(times.empty() ? 0 : times.size() / length);
  for (std::size_t i = 0; const auto& [time, sums] : times) {
    periods[std::min(i++ / length, periods.size() - 1)].add(sums);
  }
  return periods;
}

}  // namespace

std::vector<std::size_t> largest(const std::vector<double>& scores, std::size_t most) {
  std::vector<std::size_t> positions(scores.size());
  std::iota(positions.begin(), positions.end(), 0);
  std::ranges::stable_sort(positions, std::greater(), [&](std::size_t i) { return scores[i]; });
  positions.resize(std::min(most, positions.size()));
  return positions;
}

Panel held_out_panel(const bpnn::FitSummary& summary, const bpnn::Dataset& data, std::size_t k) {
  Series points{"", {}, {}, Style::points};
  const std::size_t rows = summary.held_out_rows.size();
  for (std::size_t i = 0; i < rows; i += (rows + most_points - 1) / most_points) {
    if (const double actual = data.targets(summary.held_out_rows[i], k); !std::isnan(actual)) {
      points.x.push_back(actual);
      points.y.push_back(summary.held_out_predictions(i, k));
    }
  }
  Panel panel{{"Held-out predictions", "actual " + shortened(target_name(data, k), title_letters),
               "predicted"},
              {points}};
  if (!points.x.empty()) {
    const std::array ends{std::ranges::min(points.x), std::ranges::max(points.x)};
    panel.series.push_back({"", ends, ends});
  }
  return panel;
}

Panel series_panel(const bpnn::Fit& fit, const bpnn::Dataset& data, std::size_t output) {
  const bpnn::FitSummary& summary = fit.summary;
  const bpnn::Column* time = nullptr;
  std::size_t input = 0;
  for (std::size_t first = 0; const bpnn::Column& column : data.schema.inputs) {
    if (column.role == bpnn::Column::Role::time) {
      time = &column;
      input = first;
    }
    first += column.inputs();
  }
  std::map<double, Period> times;
  std::size_t rows = 0;
  for (std::size_t i = 0; i < summary.held_out_rows.size(); ++i) {
    const std::size_t row = summary.held_out_rows[i];
    const double x = time == nullptr     ? static_cast<double>(row + 1)
                     : time->is_number() ? data.inputs(row, input)
                                         : time->calendar.time_at(data.inputs(row, input));
    const double y = !summary.classifier ? data.targets(row, output)
                     : data.targets(row, 0) == static_cast<double>(output) ? 1
                                                                           : 0;
    if (const double weight = data.weights.empty() ? 1 : data.weights[row];
        weight > 0 && !std::isnan(x + y)) {
      times[x].add(
          {weight, weight * x, weight * y, weight * summary.held_out_predictions(i, output)});
      ++rows;
    }
  }
  Series actual{"actual", {}, {}};
  Series predicted{"held out", {}, {}};
  for (const Period& period : joined(times)) {
    actual.x.push_back(period.time / period.weight);
    actual.y.push_back(period.actual / period.weight);
    predicted.y.push_back(period.predicted / period.weight);
  }
  predicted.x = actual.x;
  Panel panel{{actual.x.size() < rows ? "Means over time" : "Over time",
               time == nullptr ? "row" : shortened(time->name, title_letters),
               summary.classifier
                   ? "probability of " + shortened(data.schema.classes[output], label_letters)
                   : shortened(target_name(data, output), vertical_letters)},
              {actual, predicted}};
  panel.axes.time_format = time == nullptr ? "" : time_format(*time, actual.x);
  return panel;
}

Panel confusion_panel(const bpnn::ClassErrors& errors) {
  std::vector<double> totals(errors.classes.size());
  for (std::size_t i = 0; i < errors.confusion.size(); ++i) {
    totals[i / totals.size()] += errors.confusion.data()[i];
  }
  std::vector<std::size_t> shown = largest(totals, most_matrix_classes);
  std::ranges::sort(shown);
  Panel panel{{shown.size() < totals.size() ? "Held-out confusion matrix (commonest classes)"
                                            : "Held-out confusion matrix",
               "predicted", "actual"},
              {{"", {}, {}, Style::counts}}};
  Series& cells = panel.series[0];
  for (std::size_t i = 0; i < shown.size(); ++i) {
    panel.axes.x_ticks.push_back(shortened(errors.classes[shown[i]], label_letters));
    for (std::size_t j = 0; j < shown.size(); ++j) {
      cells.x.push_back(static_cast<double>(j));
      cells.y.push_back(static_cast<double>(i));
      cells.z.push_back(errors.confusion(shown[i], shown[j]));
    }
  }
  panel.axes.y_ticks = panel.axes.x_ticks;
  return panel;
}

std::vector<double> curve_of(const bpnn::Effect& effect, std::size_t output) {
  std::vector<double> curve(effect.outputs.shape(0));
  for (std::size_t point = 0; point < curve.size(); ++point) {
    curve[point] = effect.outputs(point, output);
  }
  return curve;
}

Panel effect_panel(const bpnn::Effect& effect, const std::vector<std::size_t>& outputs,
                   const bpnn::Dataset& data) {
  const std::vector<std::string>& classes = data.schema.classes;
  Panel panel{
      {"Partial dependence", shortened(effect.name, title_letters),
       classes.empty()       ? shortened(target_name(data, outputs[0]), vertical_letters)
       : outputs.size() == 1 ? "probability of " + shortened(classes[outputs[0]], label_letters)
                             : "probability"},
      {}};
  if (const auto column = std::ranges::find(data.schema.inputs, effect.name, &bpnn::Column::name);
      column != data.schema.inputs.end()) {
    panel.axes.time_format = time_format(*column, effect.values);
  }
  std::vector<std::size_t> points(effect.values.size());
  std::iota(points.begin(), points.end(), 0);
  if (!effect.categories.empty()) {
    points = shown_categories(effect, outputs[0]);
    for (const std::size_t point : points) {
      panel.axes.x_ticks.push_back(shortened(effect.categories[point], label_letters));
    }
    if (points.size() < effect.categories.size()) {
      panel.axes.title += " (highest and lowest)";
    }
  }
  for (const std::size_t output : outputs) {
    Series& curve = panel.series.emplace_back();
    curve.name = outputs.size() > 1 ? shortened(classes[output], label_letters) : "";
    curve.style = effect.values.size() > 2 ? Style::line : Style::points;
    for (const std::size_t point : points) {
      curve.x.push_back(effect.values.empty() ? static_cast<double>(curve.x.size())
                                              : effect.values[point]);
      curve.y.push_back(effect.outputs(point, output));
    }
  }
  return panel;
}

}  // namespace example
