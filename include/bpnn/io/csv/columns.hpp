#pragma once

#include <bpnn/data/encode.hpp>
#include <bpnn/io/csv/preview.hpp>
#include <bpnn/io/csv/table.hpp>
#include <numeric>

// Finds a table's columns by name, and reads them as numbers or as labels.
namespace bpnn::detail {

/// Positions of rows in a table.
using TableRows = std::vector<std::size_t>;

inline TableRows all_rows(const Table& table) {
  TableRows rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

/// The header's name, or "column 3" where there is none.
inline std::string column_name(const Table& table, std::size_t column) {
  const std::string& name = table.names()[column];
  return name.empty() ? "column " + std::to_string(column + 1) : name;
}

class ColumnFinder {
 public:
  explicit ColumnFinder(const Table& table) : table_(table) {
    for (std::size_t c = 0; c < table.columns(); ++c) {
      names_.add(column_name(table, c));
    }
  }

  /// Throws unless exactly one column has this `column_name`, in some spelling.
  std::size_t by_name(const std::string& name) const {
    const std::size_t column = names_.find(name);
    return column < Spellings::several ? column : table_.find(name);  // which has the messages
  }

  /// A number from 1 also serves, unless it is a column's name.
  std::size_t by_name_or_number(const std::string& given) const {
    const bool is_position = !given.empty() && given.size() < 9 &&
                             std::ranges::all_of(given, is_digit) &&
                             names_.find(given) == Spellings::none;
    if (!is_position) {
      return by_name(given);
    }
    const std::size_t number = std::stoul(given);
    if (number < 1 || number > table_.columns()) {
      reject_file(table_.source(), "there is no column ", given, "; they run from 1 to ",
                  table_.columns());
    }
    return number - 1;
  }

 private:
  const Table& table_;
  Spellings names_;
};

/// Throws for a cell that is neither a number nor missing, and adds `remedy` to the message.
inline SourceColumn read_numbers(const Table& table, std::size_t column, const TableRows& rows,
                                 const std::string& remedy = "") try {
  SourceColumn source{column_name(table, column)};
  source.values.reserve(rows.size());
  for (const std::size_t row : rows) {
    source.values.push_back(table.number(row, column));
  }
  return source;
} catch (const FileError& error) {
  throw FileError(error.what() + remedy);
}

/// With `codes`, a number such as 1,5 or 1.5e0 gets the label 1.5, however the file writes it.
inline SourceColumn read_labels(const Table& table, std::size_t column, const TableRows& rows,
                                bool codes) {
  SourceColumn source{column_name(table, column)};
  source.values.reserve(rows.size());
  std::unordered_map<std::string, std::size_t> positions;
  for (const std::size_t row : rows) {
    std::string label = table.text(row, column);
    if (label.empty()) {
      source.values.push_back(missing_value);
      continue;
    }
    if (const auto number = codes ? table.try_number(row, column) : std::nullopt;
        number && (!is_plain_decimal(label) || parse_plain(label) != number)) {
      label = number_label(*number);
    }
    const auto [entry, is_new] = positions.try_emplace(label, positions.size());
    if (is_new) {
      source.labels.push_back(std::move(label));
    }
    source.values.push_back(static_cast<double>(entry->second));
  }
  return source;
}

/// The number of rows with each label.
inline std::vector<std::size_t> label_counts(const SourceColumn& source) {
  std::vector<std::size_t> counts(source.labels.size());
  for (const double value : source.values) {
    if (!std::isnan(value)) {
      ++counts[static_cast<std::size_t>(value)];
    }
  }
  return counts;
}

inline std::size_t filled_rows(const SourceColumn& source) {
  return static_cast<std::size_t>(
      std::ranges::count_if(source.values, [](double value) { return !std::isnan(value); }));
}

/// "1 row" or "2 rows".
inline std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

}  // namespace bpnn::detail
