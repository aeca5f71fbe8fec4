#pragma once

#include <bpnn/data/conform.hpp>
#include <bpnn/io/csv/categories.hpp>
#include <bpnn/io/csv/rows.hpp>

namespace bpnn::detail {

/// Reads one column at a time, so that a large table is not held a third time.
class DatasetBuilder {
 public:
  DatasetBuilder(const Table& table, ColumnRoles roles, const DatasetOptions& options)
      : table_(table), roles_(std::move(roles)) {
    for (const std::string& note : table.notes()) {
      data_.notices.push_back("The reader " + note + '.');
    }
    rows_ = choose_rows(table, roles_, options.drop_outliers, data_.notices);
    roles_.decide(rows_, data_.notices);
    if (roles_.classify()) {
      add_classes(options.classify);
    } else {
      add_targets();
    }
    add_groups();
    if (const auto column = roles_.find(Role::weight)) {
      data_.weights = read_numbers(table, *column, rows_).values;
    }
    add_inputs();
    keep_unused_columns();
    data_.lines = std::move(rows_);
    for (std::size_t& row : data_.lines) {
      row = table.line(row);
    }
  }

  Dataset take() { return std::move(data_); }

 private:
  /// The column's labels with their spellings joined. Keeps the original if that or pooling hides
  /// what another model could need.
  SourceColumn labels_of(std::size_t column) {
    SourceColumn original = read_labels(table_, column, rows_, table_.is_numeric(column));
    SourceColumn joined = original;
    if (join_spellings(joined, data_.notices) || joined.labels.size() > max_categories) {
      data_.originals.push_back(std::move(original));
    }
    return joined;
  }

  void add_targets() {
    data_.targets = Array<double>::from_shape({rows_.size(), roles_.targets().size()});
    for (const std::size_t column : roles_.targets()) {
      SourceColumn source = read_target(table_, column, rows_);
      const Column target{source.name};
      const std::size_t gaps = rows_.size() - filled_rows(source);
      if (gaps == rows_.size()) {
        reject_file(table_.source(), "the target ", in_quotes(target.name), " has no values");
      }
      if (gaps > 0) {
        data_.notices.push_back(in_quotes(target.name) + " is missing in " + counted(gaps, "row") +
                                ", which still count for the other targets.");
      }
      ColumnInputs(target, std::move(source)).write_all(data_.targets, data_.schema.targets.size());
      data_.schema.targets.push_back(target.name);
    }
  }

  void add_classes(bool requested) {
    SourceColumn source = labels_of(roles_.targets()[0]);
    const std::size_t count = source.labels.size();
    // Numbers with units, like "12 kg", must not become classes unnoticed.
    if (count > max_classes || (!requested && count > 10 && 2 * count > rows_.size())) {
      reject_file(table_.source(), "the target is neither numbers nor a few classes: it has ",
                  count, " different values, such as ", in_quotes(source.labels[0]),
                  ". Remove any units from numbers; for up to ", max_classes, " classes, use ",
                  option_name("classify"));
    }
    data_.schema.targets = {source.name};
    data_.schema.classes = source.labels;
    sort_labels(data_.schema.classes);
    data_.targets = Array<double>::from_shape({rows_.size(), std::size_t{1}});
    std::ranges::copy(class_positions(std::move(source), data_.schema.classes),
                      data_.targets.data());
  }

  void add_groups() {
    const auto column = roles_.find(Role::group);
    if (!column) {
      return;
    }
    SourceColumn source = read_labels(table_, *column, rows_, table_.is_numeric(*column));
    join_spellings(source, data_.notices);
    std::size_t groups = source.labels.size();
    for (const double value : source.values) {  // a row without a group stands alone
      data_.groups.push_back(std::isnan(value) ? groups++ : static_cast<std::size_t>(value));
    }
    data_.notices.push_back(
        text("Rows with the same ", in_quotes(source.name), " stay in one fold (",
             counted(groups, "group"),
             "), so the held-out error is that on new groups. The column is not "
             "an input."));
  }

  void add_inputs() {
    const ColumnFinder finder(table_);
    std::vector<std::size_t> columns;
    std::vector<SourceColumn> labelled;  // for each of `columns`, and empty for numbers
    for (std::size_t c = 0; c < table_.columns(); ++c) {
      if (roles_.is_input(c)) {
        const std::string name = column_name(table_, c);
        finder.by_name(name);  // throws if a prediction could not find the column again
        columns.push_back(c);
        labelled.push_back(roles_[c] == Role::categories ? labels_of(c) : SourceColumn{name});
        data_.schema.inputs.push_back(categories_of(labelled.back(), data_.notices));
      }
    }
    if (columns.empty()) {
      reject_file(table_.source(), "no column is left to use as an input; ", option_name("keep"),
                  " uses one that looks like an identifier");
    }
    const std::size_t width = input_count(data_.schema.inputs);
    if (width > max_columns) {
      reject_file(table_.source(), "with one for each category there are ", width,
                  " inputs, more than the limit of ", max_columns, "; leave columns out with ",
                  option_name("drop"));
    }
    data_.inputs = Array<double>::from_shape({rows_.size(), width});
    const std::string remedy = "; correct or empty the cell, or use " + option_name("categorical") +
                               " if the column holds categories";
    std::vector<std::string> gaps;
    for (std::size_t i = 0, first = 0; i < columns.size(); ++i) {
      const Column& column = data_.schema.inputs[i];
      SourceColumn source = column.categories.empty()
                                ? read_numbers(table_, columns[i], rows_, remedy)
                                : std::move(labelled[i]);
      if (const std::size_t count = rows_.size() - filled_rows(source); count > 0) {
        gaps.push_back(in_quotes(column.name) + " (" + counted(count, "row") + ')');
      }
      ColumnInputs(column, std::move(source)).write_all(data_.inputs, first);
      first += column.inputs();
    }
    if (!gaps.empty()) {
      data_.notices.push_back("Values are missing in " + first_few(gaps) +
                              ". These rows are used, and the model learns what a gap means.");
    }
  }

  void keep_unused_columns() {
    for (std::size_t c = 0; c < table_.columns(); ++c) {
      if (roles_[c] == Role::left_out || roles_[c] == Role::group) {
        const bool numeric = std::ranges::all_of(rows_, [&](std::size_t row) {
          return table_.try_number(row, c) || table_.text(row, c).empty();
        });
        data_.originals.push_back(numeric ? read_numbers(table_, c, rows_)
                                          : read_labels(table_, c, rows_, false));
      }
    }
  }

  const Table& table_;
  ColumnRoles roles_;
  TableRows rows_;
  Dataset data_;
};

}  // namespace bpnn::detail
