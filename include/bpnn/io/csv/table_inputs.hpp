#pragma once

#include <bpnn/io/csv/columns.hpp>
#include <bpnn/model/model.hpp>

namespace bpnn {

/// A model's answers for a table. Each field has one entry for each row, including the empty rows.
struct Predictions {
  Array<double> values;               ///< (rows, outputs), or a classifier's probabilities.
  Interval bounds;                    ///< Shaped like `values`, if the model has intervals.
  std::vector<std::string> labels{};  ///< The likeliest class. Empty unless it is a classifier.
  /// The columns whose value is unlike any in training: beyond the range, new, or missing.
  std::vector<std::vector<std::string>> outside_range{};
  std::vector<std::string> messages{};  ///< What was guessed or is outside the range. Often empty.
  std::vector<std::size_t> lines{};     ///< Where the row begins in the file.

  /// The number of rows.
  std::size_t rows() const { return lines.size(); }
};

namespace detail {

/// Turns a table's rows into a model's inputs, and finds what is unusual about them.
class TableInputs {
 public:
  TableInputs(const Model& model, const Table& table) : table_(table) {
    const ColumnFinder finder(table);
    std::vector<Column> columns = model.schema().inputs;
    const bool named = !columns.empty();
    if (!named && table.columns() != model.inputs()) {
      reject_file(table.source(), "the model has no column names, so the table must have exactly ",
                  counted(model.inputs(), "column"));
    }
    for (std::size_t c = 0; !named && c < table.columns(); ++c) {
      columns.push_back({column_name(table, c)});
    }
    const TableRows rows = all_rows(table);
    const Domain& domain = model.parts().domain;
    std::size_t first = 0;
    for (const Column& column : columns) {
      const std::size_t position = named ? finder.by_name(column.name) : sources_.size();
      // A file of version 1 has a domain for each input, and not for each column.
      const auto known = std::ranges::lower_bound(domain, first, {}, &ColumnDomain::first);
      sources_.push_back({column.name, position, first, !column.pooled.empty(),
                          known == domain.end() ? nullptr : &*known,
                          ColumnInputs(column, read(column, position, rows))});
      if (column.categories.empty()) {
        numeric_inputs_.push_back(first);
      }
      first += column.inputs();
    }
  }

  /// Fills `inputs`, which are zero, and says what a user should know about the row.
  std::string write(std::size_t row, double* inputs, std::vector<std::string>& outside) const {
    std::vector<std::string> remarks;
    for (const Source& source : sources_) {
      source.inputs.write(row, inputs + source.first);
      const bool is_new = source.inputs.is_new(row);
      const bool is_missing = source.inputs.is_missing(row);
      const bool is_outside = is_new       ? !source.pools
                              : is_missing ? !source.had_gaps()
                                           : source.domain && source.domain->is_outside(inputs);
      if (!is_new && !is_missing && !is_outside) {
        continue;
      }
      if (is_outside) {
        outside.push_back(source.name);
      }
      const std::string name = in_quotes(source.name);
      const std::string cell = table_.text(row, source.position);
      if (is_new) {
        remarks.push_back(name + " has the unseen category " + in_quotes(cell) + ", taken as " +
                          (source.pools ? "a rare one" : "missing"));
      } else if (!is_missing) {
        remarks.push_back(text(name, " is ", cell, ", outside the training range"));
      } else if (!cell.empty()) {
        remarks.push_back(name + " has the unreadable number " + in_quotes(cell) +
                          ", taken as missing");
      } else if (is_outside) {
        remarks.push_back(name + " is missing, so a typical value was assumed");
      }
    }
    return first_few(remarks, 5, "; ");
  }

  /// The same for a row without any value.
  std::string write_empty(double* inputs, std::vector<std::string>& outside) const {
    for (const std::size_t input : numeric_inputs_) {
      inputs[input] = missing_value;
    }
    for (const Source& source : sources_) {
      if (!source.had_gaps()) {
        outside.push_back(source.name);
      }
    }
    return "the row is empty, so every input was taken as missing";
  }

 private:
  struct Source {
    std::string name;
    std::size_t position;  // in the table
    std::size_t first;     // of the inputs that it feeds
    bool pools;
    const ColumnDomain* domain;  // null if the model knows no training range
    ColumnInputs inputs;

    bool had_gaps() const { return domain != nullptr && domain->had_gaps; }
  };

  /// A cell that is not a number counts as missing, so that the other rows are still answered. A
  /// column of nothing but such cells is the wrong column.
  SourceColumn read(const Column& column, std::size_t position, const TableRows& rows) const {
    if (!column.categories.empty()) {
      const auto own = std::span(column.categories).first(column.inputs() - !column.pooled.empty());
      return read_labels(table_, position, rows, std::ranges::all_of(own, is_plain_decimal));
    }
    SourceColumn source{column.name};
    for (const std::size_t row : rows) {
      source.values.push_back(table_.try_number(row, position).value_or(missing_value));
    }
    return filled_rows(source) > 0 || rows.size() == 1 ? source
                                                       : read_numbers(table_, position, rows);
  }

  const Table& table_;
  std::vector<Source> sources_;
  std::vector<std::size_t> numeric_inputs_;  // the inputs that are NaN when missing
};

}  // namespace detail

/// Predicts every row of a table, whose columns are matched by name. Unlike `Model::predict`, it
/// answers even where a value is missing or a category is new, and says so in the row's message.
/// `level` is the share of measurements that the intervals should contain. Throws `FileError` if a
/// column is absent.
inline Predictions predict(const Model& model, const Table& table, double level = 0.95) {
  const detail::TableInputs inputs(model, table);
  const Model guessing = model.guessing_gaps();
  const std::vector<std::size_t>& empty_lines = table.empty_lines();
  const std::size_t rows = table.rows() + empty_lines.size();
  const std::size_t outputs = model.outputs();

  Predictions all{Array<double>::from_shape({rows, outputs}), {}};
  if (model.has_intervals()) {
    all.bounds = {all.values, all.values};
  }
  all.outside_range.resize(rows);
  constexpr std::size_t block_values = 1U << 17U;  // a megabyte of inputs at a time
  const std::size_t block_rows = std::max<std::size_t>(1, block_values / model.inputs());
  for (std::size_t first = 0, empty = 0; first < rows; first += block_rows) {
    auto x = Array<double>::from_shape({std::min(block_rows, rows - first), model.inputs()});
    for (std::size_t r = first; r < first + x.shape()[0]; ++r) {
      double* const sample = &x(r - first, 0);
      const std::size_t row = r - empty;
      if (row == table.rows() ||
          (empty < empty_lines.size() && empty_lines[empty] < table.line(row))) {
        all.lines.push_back(empty_lines[empty++]);
        all.messages.push_back(inputs.write_empty(sample, all.outside_range[r]));
      } else {
        all.lines.push_back(table.line(row));
        all.messages.push_back(inputs.write(row, sample, all.outside_range[r]));
      }
    }
    guessing.predict(x, {&all.values(first, 0), x.shape()[0] * outputs});
    if (model.has_intervals()) {
      const Interval bounds = guessing.interval(x, level);
      std::ranges::copy(bounds.lower.storage(), &all.bounds.lower(first, 0));
      std::ranges::copy(bounds.upper.storage(), &all.bounds.upper(first, 0));
    }
  }
  for (std::size_t r = 0; r < rows && !model.classes().empty(); ++r) {
    const double* const shares = &all.values(r, 0);
    all.labels.push_back(model.classes()[std::max_element(shares, shares + outputs) - shares]);
  }
  return all;
}

}  // namespace bpnn
