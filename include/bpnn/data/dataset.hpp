#pragma once

#include <bpnn/core/xtensor.hpp>
#include <bpnn/data/schema.hpp>

namespace bpnn {

/// How the text of a column is written.
struct CellFormat {
  char decimal = '.';          ///< A point or a comma.
  bool has_thousands = false;  ///< Whether the other mark surely separates thousands, as in 1,234.
  DateOrder date_order = DateOrder::unknown;  ///< For dates that do not show it.
  /// Values that mean a gap. If there are any, marks such as `NA` are ordinary labels, except among
  /// numbers and dates.
  std::vector<std::string> missing{};
};

/// The values of one column of a table, before they are turned into inputs.
struct SourceColumn {
  std::string name;                   ///< As in the table's header.
  std::vector<std::string> labels{};  ///< Each different text once. Empty for numbers.
  std::vector<double> values{};  ///< Each row's number, or position in `labels`. NaN if missing.
  bool holds_times = false;      ///< Whether the numbers are seconds since the start of 1970.
  CellFormat format{};           ///< Of the labels.
  /// For times that name their zone, each row's minutes east of UTC. The `values` are on its clock.
  std::vector<int> zones{};
};

/// Rows to fit or to test on, as numbers. `dataset` makes one from a `Table`.
struct Dataset {
  Schema schema;  ///< What the inputs and targets stand for.
  /// (rows, inputs), as `Model::predict` takes them. `Column::Kind` says what each column
  /// feeds. What is missing is NaN, or all zeros in 0/1 inputs.
  Array<double> inputs;
  /// (rows, targets). A missing target is NaN. For classes it has one column, which holds positions
  /// in `schema.classes`.
  Array<double> targets;
  std::vector<double> weights{};      ///< How much each row counts. Empty if all count the same.
  std::vector<std::size_t> groups{};  ///< Rows with the same number stay in one fold. May be empty.
  std::vector<std::size_t> lines{};   ///< Each row's line in its file, for messages. May be empty.
  std::vector<std::string> notices{};  ///< What was decided about the table. `fit` repeats them.
  /// The columns that `dataset` left out by its own rules, or whose inputs lose something, as they
  /// were. A model that was fitted to another table may need them. They are ignored if the rows
  /// change.
  std::vector<SourceColumn> originals{};
  /// For a series of several stores or patients, the `groups` that hold if `fit` is told that it is
  /// no series after all.
  std::vector<std::size_t> groups_unless_series{};

  /// The number of rows.
  std::size_t rows() const { return inputs.dimension() == 0 ? 0 : inputs.shape()[0]; }
};

}  // namespace bpnn
