#pragma once

#include <bpnn/io/csv/columns.hpp>
#include <bpnn/model/model.hpp>

namespace bpnn::detail {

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
      // A model that was named after fitting has a domain for each input, even of a category.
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

}  // namespace bpnn::detail
