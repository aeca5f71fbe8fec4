#pragma once

#include <bpnn/data/phrases.hpp>
#include <bpnn/data/view.hpp>
#include <bpnn/fit/options.hpp>
#include <bpnn/model/validation.hpp>

namespace bpnn::detail {

inline std::size_t find_input_column(const Schema& schema, const std::string& name) {
  const std::vector<std::string> names = column_names(schema.inputs);
  const auto column = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  if (column == names.size()) {
    reject("monotonic: no input is named ", in_quotes(name),
           names.empty() ? "; for arrays, give the directions in .monotonic"
                         : "; the inputs are " + quoted_list(names));
  }
  return column;
}

/// A direction for each input, from `monotonic`, `increasing` and `decreasing`. Empty if all are 0.
inline std::vector<int> directions_of(const DatasetView& data, const FitOptions& options) {
  const auto columns = data.columns();
  std::vector<int> directions = options.monotonic;
  if (directions.size() == columns.size()) {
    directions.clear();
    for (std::size_t c = 0; c < columns.size(); ++c) {
      directions.push_back(options.monotonic[c]);
      directions.resize(columns[c].first + columns[c].count());
    }
  }
  validate_directions(directions, data.inputs);
  directions.resize(data.inputs);
  for (const auto& [names, direction] :
       {std::pair(&options.increasing, 1), std::pair(&options.decreasing, -1)}) {
    for (const std::string& name : *names) {
      int& entry = directions[columns[find_input_column(*data.schema, name)].first];
      if (entry == -direction) {
        reject("monotonic: \"", name, "\" cannot be both increasing and decreasing");
      }
      entry = direction;
    }
  }
  for (std::size_t c = 0; c < columns.size(); ++c) {
    const Column& column = columns[c].column;
    const bool has_order =
        column.is_number() || (columns[c].is_quantity() && columns[c].count() == 1);
    const auto inputs =
        std::span(directions).subspan(columns[c].first, has_order ? 0 : columns[c].count());
    if (std::ranges::count(inputs, 0) < std::ssize(inputs)) {
      reject("monotonic: \"", data.column_name(c), "\" holds ",
             columns[c].is_quantity() ? "dates, whose cycles rise and fall"
                                      : "categories, which have no order",
             "; code them as numbers to constrain them");
    }
  }
  if (std::ranges::count(directions, 0) == std::ssize(directions)) {
    return {};
  }
  if (data.schema->classes.size() > 2) {
    reject("monotonic: expected numeric targets or two classes, since ", data.outputs(),
           " classes have no order in which to rise");
  }
  return directions;
}

/// The ranges that the user gave, as one for each target.
inline std::vector<Bounds> given_bounds(const DatasetView& data, std::vector<Bounds> bounds) {
  for (const Bounds& ends : bounds) {
    if (data.has_classes()) {
      reject("bounds: expected none for a classifier, whose probabilities lie from 0 to 1 anyway");
    }
    if (!(ends.low < ends.high)) {
      reject("bounds: expected a low end below the high end, got ", ends.low, " and ", ends.high);
    }
  }
  if (bounds.size() == 1) {
    bounds.resize(data.targets, Bounds(bounds.front()));
  }
  if (!bounds.empty() && bounds.size() != data.targets) {
    reject("bounds: expected one range, or one for each of the ", data.targets, " targets, got ",
           bounds.size());
  }
  for (std::size_t k = 0; k < bounds.size(); ++k) {
    std::size_t outside = 0;  // which noise can put some values
    for (std::size_t r = 0; r < data.rows; ++r) {
      outside += bounds[k].excludes(data.target(r, k)) ? 1 : 0;
    }
    if (2 * outside > data.rows) {
      reject("bounds: ", outside, " of the ", data.rows, " values of \"", data.target_name(k),
             "\" lie outside them; check their units");
    }
  }
  return bounds;
}

/// The options, with `monotonic` holding all the directions.
inline FitOptions checked_options(const DatasetView& data, FitOptions options) {
  require_count("networks", options.networks, max_networks);
  require_non_negative("time_budget", options.time_budget);
  if (!(options.effort >= 0.01 && options.effort <= 100)) {
    reject("effort: expected 0.01 to 100, got ", options.effort);
  }
  require_non_negative("weight_decay", options.weight_decay.value_or(0));
  if (options.method == Method::levenberg_marquardt && data.has_classes()) {
    reject("method: levenberg_marquardt is for regression; classifiers take lbfgs or adam");
  }
  if (data.has_classes() && (data.outputs() < 2 || data.outputs() > max_classes)) {
    reject("labels: expected 2 to ", max_classes, " classes, got ", data.outputs());
  }
  options.monotonic = directions_of(data, options);
  options.bounds = given_bounds(data, options.bounds);
  return options;
}

}  // namespace bpnn::detail
