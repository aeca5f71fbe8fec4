#pragma once

#include <bpnn/io/csv/dataset_builder.hpp>
#include <bpnn/io/csv/table_inputs.hpp>
#include <bpnn/io/table.hpp>

namespace bpnn {

std::string column_name(const Table& table, const std::string& name_or_number) {
  return detail::column_name(table, detail::ColumnFinder(table).by_name_or_number(name_or_number));
}

Dataset dataset(const Table& table, const DatasetOptions& options) {
  return detail::DatasetBuilder(table, {table, options}, options).take();
}

Dataset dataset(const Table& table, const Schema& model_schema, DatasetOptions options) {
  const detail::ColumnFinder finder(table);
  // `by_name` throws for an absent column, so that a name such as "2" is never taken as a position.
  std::vector<std::size_t> targets;
  for (const std::string& name : model_schema.targets) {
    targets.push_back(finder.by_name(name));
  }
  if (!targets.empty()) {
    for (const std::string& name : options.targets) {
      if (std::ranges::count(targets, finder.by_name_or_number(name)) == 0) {
        detail::reject("the model predicts ", detail::quoted_list(model_schema.targets), ", not ",
                       detail::in_quotes(name), "; leave the target out, or fit a new model");
      }
    }
    options.targets = model_schema.targets;
  }
  options.classify = !model_schema.classes.empty();
  for (const Column& column : model_schema.inputs) {
    finder.by_name(column.name);
    (column.categories.empty() ? options.keep : options.categorical).push_back(column.name);
  }
  detail::ColumnRoles roles(table, options);
  if (!model_schema.inputs.empty()) {
    roles.close_inputs();
  }
  return detail::conform(detail::DatasetBuilder(table, std::move(roles), options).take(),
                         model_schema);
}

Predictions predict(const Model& model, const Table& table, double level) {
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
