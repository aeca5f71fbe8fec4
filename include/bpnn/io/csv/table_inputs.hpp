#pragma once

#include <bpnn/io/csv/table.hpp>
#include <bpnn/model/model_inputs.hpp>
#include <map>

namespace bpnn::detail {

/// A table as the rows of `ModelInputs`.
struct TableRows {
  const Table& table;
  std::map<std::size_t, DateOrder> date_orders{};  // of its columns, where other rows showed them

  ColumnNames names() const { return ColumnNames(table.names()); }
  std::size_t size() const { return table.rows(); }

  SourceColumn column(std::size_t position, bool as_text) const {
    SourceColumn values = table.column(position, as_text);
    if (const auto order = date_orders.find(position); order != date_orders.end()) {
      values.format.date_order = order->second;
    }
    return values;
  }

  std::string written(std::size_t row, std::size_t position) const {
    return table.written(row, position);
  }

  std::string place(std::size_t row, std::size_t position) const {
    return text("line ", table.line(row), ", column ", position + 1);
  }
};

using TableInputs = ModelInputs<TableRows>;

}  // namespace bpnn::detail
