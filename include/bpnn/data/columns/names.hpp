#pragma once

#include <bpnn/data/source_column.hpp>

namespace bpnn::detail {

/// Finds columns by their names, in any spelling. One that has none is called "column 3".
class ColumnNames {
 public:
  explicit ColumnNames(std::vector<std::string> names) : given_(std::move(names)) {
    for (std::size_t c = 0; c < given_.size(); ++c) {
      spellings_.add((*this)[c]);
    }
  }

  std::size_t size() const { return given_.size(); }
  bool is_named(std::size_t column) const { return !given_[column].empty(); }
  bool has_header() const { return std::ranges::count(given_, "") < std::ssize(given_); }
  bool has(const std::string& name) const { return spellings_.find(name) != Spellings::none; }

  std::string operator[](std::size_t column) const {
    return is_named(column) ? given_[column] : "column " + std::to_string(column + 1);
  }

  /// Throws unless exactly one column has this name.
  std::size_t by_name(const std::string& name) const {
    const std::size_t column = spellings_.find(name);
    if (column == Spellings::several) {
      reject_data(std::ranges::count(given_, spelling_key(name), spelling_key),
                  " columns are named ", in_quotes(name), "; rename all but one");
    }
    if (column == Spellings::none) {
      reject_data("no column is named ", in_quotes(name), "; ",
                  has_header()
                      ? "use one of " + quoted_list(given_)
                      : "there is no header, so add one, or give the column's number from 1");
    }
    return column;
  }

  /// A number from 1 also serves, unless it is a column's name.
  std::size_t by_name_or_number(const std::string& given) const {
    if (given.empty() || given.size() >= 9 || !std::ranges::all_of(given, is_digit) || has(given)) {
      return by_name(given);
    }
    const std::size_t number = std::stoul(given);
    if (number < 1 || number > size()) {
      reject_data("there is no column ", given, "; they run from 1 to ", size());
    }
    return number - 1;
  }

 private:
  std::vector<std::string> given_;
  Spellings spellings_;
};

}  // namespace bpnn::detail
