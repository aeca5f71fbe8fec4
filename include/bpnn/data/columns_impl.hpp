#pragma once

#include <bpnn/data/columns.hpp>
#include <bpnn/data/columns/dataset_builder.hpp>

namespace bpnn {

SourceColumn text_column(std::string name, const std::vector<std::string>& cells) {
  SourceColumn column{std::move(name)};
  detail::LabelCollector collector(column.labels);
  for (const std::string& cell : cells) {
    column.values.push_back(collector.value_of(detail::trimmed(cell)));
  }
  return column;
}

Dataset dataset(std::vector<SourceColumn> columns, const DatasetOptions& options) {
  return detail::build_dataset({std::move(columns)}, options, nullptr);
}

Dataset dataset(std::vector<SourceColumn> columns, const Schema& model_schema,
                const DatasetOptions& options) {
  return detail::build_dataset({std::move(columns)}, options, &model_schema);
}

}  // namespace bpnn
