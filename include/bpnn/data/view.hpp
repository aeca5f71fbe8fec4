#pragma once

#include <bpnn/core/checks.hpp>
#include <bpnn/core/samples.hpp>
#include <bpnn/core/statistics.hpp>
#include <bpnn/data/dataset.hpp>
#include <numeric>
#include <optional>
#include <span>

namespace bpnn::detail {

/// Row numbers, or positions in some other list.
using Indices = std::vector<std::size_t>;

inline Indices first_indices(std::size_t count) {
  Indices indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// Whether the `others` begin with these `values`, where NaN equals NaN.
inline bool same_values(std::span<const double> values, const double* others) {
  return std::equal(values.begin(), values.end(), others,
                    [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); });
}

/// Whether they come before the `others`, where NaN comes last.
inline bool values_precede(std::span<const double> values, const double* others) {
  return std::lexicographical_compare(
      values.begin(), values.end(), others, others + values.size(),
      [](double a, double b) { return a < b || (std::isnan(b) && !std::isnan(a)); });
}

/// Which networks see the time of a series itself, besides its cycles.
enum class Trend {
  none,
  every_other,
  all,
  unrestricted,  // as any other input, since the rows are not held out by time
};

/// Refers to the rows of a `Dataset`, or to the caller's X and Y, so that fitting copies neither.
struct DatasetView {
  /// The inputs that one of the user's columns feeds.
  struct ColumnSpan {
    std::size_t first;
    const Column& column;

    std::size_t count() const { return column.inputs(); }
    /// How many 0/1 inputs its categories feed.
    std::size_t one_hot() const { return column.is_one_hot() ? column.categories.size() : 0; }
    /// Whether its first input is a quantity: a number, or the days of a date.
    bool is_quantity() const { return column.is_number() || column.kind == Column::Kind::date; }
  };

  const Schema* schema;
  const double* x;
  const double* y;
  std::size_t rows;
  std::size_t inputs;
  std::size_t targets;  // columns of y: for classes 1, or one for each class if y is probabilities
  std::span<const double> weights{};
  std::span<const std::size_t> groups{};
  std::span<const std::size_t> lines{};
  Indices fitted = first_indices(outputs());  // the outputs that are being fitted together
  Trend trend = Trend::unrestricted;

  bool has_classes() const { return !schema->classes.empty(); }
  /// Whether each row has one class, and not a probability of each.
  bool has_labels() const { return has_classes() && targets == 1; }
  std::size_t outputs() const { return has_classes() ? schema->classes.size() : targets; }
  const double* row(std::size_t r) const { return x + r * inputs; }
  double weight(std::size_t r) const { return weights.empty() ? 1 : weights[r]; }
  std::size_t class_of(std::size_t r) const { return static_cast<std::size_t>(y[r]); }

  /// What a perfect model would give for this output. NaN if it is missing.
  double target(std::size_t r, std::size_t output) const {
    if (has_labels()) {
      return class_of(r) == output ? 1 : 0;
    }
    return y[r * targets + output];
  }

  std::vector<double> weights_of(std::span<const std::size_t> chosen) const {
    return weights.empty() ? std::vector(chosen.size(), 1.0) : gathered(weights.data(), 1, chosen);
  }

  std::vector<ColumnSpan> columns() const {
    static const Column unnamed{};
    std::vector<ColumnSpan> all;
    for (std::size_t first = 0; first < inputs; first += all.back().count()) {
      all.push_back({first, schema->inputs.empty() ? unnamed : schema->inputs[all.size()]});
    }
    return all;
  }

  /// The position among the columns of the one with this role, if any has it.
  std::optional<std::size_t> column_for(Column::Role role) const {
    const auto found = std::ranges::find(schema->inputs, role, &Column::role);
    return found == schema->inputs.end()
               ? std::nullopt
               : std::optional<std::size_t>(found - schema->inputs.begin());
  }

  /// Each row's first input of a column.
  std::vector<double> values_of(std::size_t column) const {
    const std::size_t first = columns()[column].first;
    std::vector<double> values(rows);
    for (std::size_t r = 0; r < rows; ++r) {
      values[r] = row(r)[first];
    }
    return values;
  }

  std::string column_name(std::size_t column) const {
    return schema->inputs.empty() ? text("input ", column) : schema->inputs[column].name;
  }

  std::string target_name(std::size_t target) const {
    return schema->targets.empty() ? text("output ", target) : schema->targets[target];
  }
};

/// X and Y of `fit(X, Y)` and the like. They are copied only if their form demands it.
class BorrowedRows {
 public:
  /// `inputs` is the width that X must have, or 0 for any.
  BorrowedRows(const Schema& schema, const Samples<double>& x, const Samples<double>& y,
               std::size_t inputs = 0) {
    const Shape shape = inputs > 1 ? x.shape() : x.shape().as_column();
    if (shape.size() == 0) {
      reject("X: expected rows of samples, got ", x.shape().describe());
    }
    check_inputs("X", shape, inputs > 0 ? inputs : shape.columns);
    const std::size_t targets =
        y.shape().rank == 1 && shape.rows > 1 ? 1 : std::max<std::size_t>(y.shape().columns, 1);
    check_targets("Y", y.shape(), shape.rows, targets);
    view_.emplace(DatasetView{&schema, x.read(x_storage_), y.read(y_storage_), shape.rows,
                              shape.columns, targets});
    check_finite("Y", view_->y, shape.rows, targets);
  }
  BorrowedRows(const BorrowedRows&) = delete;
  BorrowedRows& operator=(const BorrowedRows&) = delete;

  const DatasetView& view() const { return *view_; }

 private:
  std::vector<double> x_storage_;
  std::vector<double> y_storage_;
  std::optional<DatasetView> view_;
};

/// Checks the shapes of a `Dataset`, which the user may have built or changed.
inline DatasetView view_of(const Dataset& data) {
  const std::size_t rows = data.rows();
  if (data.inputs.dimension() != 2 || data.inputs.size() == 0 || data.targets.dimension() == 0 ||
      data.targets.size() == 0 || data.targets.shape()[0] != rows) {
    reject("data: expected inputs of shape (rows, inputs) and targets of shape (rows, targets)");
  }
  for (const std::size_t size : {data.weights.size(), data.groups.size(), data.lines.size()}) {
    if (size != 0 && size != rows) {
      reject(
          "data: expected weights, groups and lines to be empty or to have one entry for each "
          "of the ",
          rows, " rows, got ", size);
    }
  }
  const std::size_t named = input_count(data.schema.inputs);
  const std::size_t inputs = data.inputs.size() / rows;
  const std::size_t targets = data.targets.size() / rows;
  if ((named != 0 && named != inputs) || (!data.schema.classes.empty() && targets != 1) ||
      (!data.schema.targets.empty() && data.schema.targets.size() != targets)) {
    reject("data: its schema does not describe its ", inputs, " inputs and ", targets, " targets");
  }
  return {&data.schema, data.inputs.data(), data.targets.data(), rows,      inputs,
          targets,      data.weights,       data.groups,         data.lines};
}

inline void check_values(const DatasetView& data) {
  const auto classes = static_cast<double>(data.schema->classes.size());
  for (std::size_t r = 0; r < data.rows; ++r) {
    for (std::size_t i = 0; i < data.inputs; ++i) {
      if (std::isinf(data.row(r)[i])) {
        reject("X: expected finite numbers, or NaN for a missing value, got ", data.row(r)[i],
               " at row ", r, ", column ", i, " (counting from 0)");
      }
    }
    for (const double y : std::span(data.y + r * data.targets, data.targets)) {
      if (classes > 0 && !(y >= 0 && y < classes && y == std::floor(y))) {
        reject("Y: expected the position of a class, from 0 to ", classes - 1, ", got ", y,
               " at row ", r);
      }
      if (std::isinf(y)) {
        reject("Y: expected finite numbers, got ", y, " at row ", r);
      }
    }
    if (!std::isfinite(data.weight(r)) || data.weight(r) < 0) {
      reject("weights: expected finite numbers, zero or more, got ", data.weight(r), " at row ", r);
    }
  }
}

}  // namespace bpnn::detail
