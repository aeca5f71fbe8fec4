#pragma once

#include <bpnn/io/table.hpp>
#include <bpnn/model/model.hpp>

#include "../support/command_line.hpp"

// What fit_table and predict_table must agree on: how a table is read, and how its columns become a
// model's inputs.
namespace example {

/// The options that settle an ambiguous table.
class TableArguments {
 public:
  void add_to(std::vector<Option>& options);
  bpnn::Table read(const std::string& path) const;

 private:
  std::size_t skip_lines_ = 0;
  std::string separator_;
  std::string decimal_;
  std::string header_;
};

/// The header's name, or "column 3" where there is none.
std::string name_of(const bpnn::Table& table, std::size_t column);

/// The column that `name_of` gives this name, in any letter case.
std::size_t column_named(const bpnn::Table& table, const std::string& name);

/// A model's input, and the table's column that holds it.
struct Source {
  bpnn::Column input;
  std::size_t column;
};

/// Appends one row's inputs to `values`. If it cannot, returns why, and appends nothing.
std::string encode_row(const bpnn::Table& table, std::size_t row,
                       const std::vector<Source>& sources, std::vector<double>& values);

/// Writes the first few messages about rows to standard error, and counts the rest.
class RowMessages {
 public:
  void add(std::size_t line, const std::string& message);
  /// Says how many rows `what` in all.
  void finish(const std::string& what) const;

 private:
  static constexpr std::size_t shown = 20;
  std::size_t count_ = 0;
};

}  // namespace example
