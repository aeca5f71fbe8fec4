#pragma once

#include <bpnn/io/csv/cells.hpp>
#include <bpnn/io/csv/table.hpp>

// Works out a table's decimal mark from all of its cells.
namespace bpnn::detail {

/// Whether a number reads equally well with `mark` between its thousands, like 12,345.
inline bool may_be_thousands(std::string_view number, char mark) {
  const std::string_view cell = Amount(number).digits;
  const std::size_t at = cell.find(mark);
  return at >= 1 && at <= 3 && cell.size() == at + 4 && cell[0] != '0' &&
         std::ranges::all_of(cell.substr(at + 1), is_digit);
}

/// The numbers in a table that use one decimal mark.
struct MarkTally {
  char mark;
  std::size_t uses = 0;
  bool certain = false;         // one of them cannot be thousands
  bool with_thousands = false;  // one of them has the other mark too

  std::string first{};  // where the first stands, and what it is

  bool count(std::string_view field) {
    if (field.find(mark) == std::string_view::npos) {
      return false;
    }
    if (certain && std::isfinite(plain_number(field, mark))) {  // the usual case, in short
      ++uses;
      return true;
    }
    const Quantity quantity(bare(field));
    const std::string_view number = quantity.number;
    // Before several words, it may be a house number, and must not make the whole table ambiguous.
    if (number.find(mark) == std::string_view::npos || !parse_number(number, mark) ||
        (quantity.unit.find(' ') != std::string_view::npos && may_be_thousands(number, mark))) {
      return false;
    }
    if (mark == ',' && Amount(number).has_decimal_point() && may_be_thousands(number, mark)) {
      return false;
    }
    with_thousands =
        with_thousands || number.find(mark == '.' ? ',' : '.') != std::string_view::npos;
    ++uses;
    certain = certain || !may_be_thousands(number, mark);
    return true;
  }
};

/// The evidence of the rows so far.
class DecimalMarks {
 public:
  /// Whether the cells leave anything to choose.
  static bool are_in_doubt(const Table& table, char separator) {
    return separator == ';' || table.content_.find(',') != std::string::npos;
  }

  void add(const Table& table) {
    for (std::size_t i = 0; i < table.cells(); ++i) {
      const std::string_view cell = table.field(i);
      MarkTally* const tally = points_.count(cell)   ? &points_
                               : commas_.count(cell) ? &commas_
                                                     : nullptr;
      if (tally == nullptr) {
        whole_numbers_ = whole_numbers_ || !Quantity(bare(cell)).number.empty();
      } else if (tally->uses == 1) {
        tally->first = text("line ", table.line(i / table.columns()), ", column ",
                            i % table.columns() + 1, ": \"", bare(cell), '"');
      }
    }
  }

  /// Gives the table the mark that most numbers have, unless every use of it could separate
  /// thousands instead.
  void apply(Table& table, char separator) const {
    // Semicolons go with decimal commas, and the other separators with points.
    const bool usual = (most().mark == ',') == (separator == ';');
    if (most().uses > 0 && !most().certain && !usual && (most().mark == ',' || whole_numbers_)) {
      reject_file(table.source(), most().first,
                  " may be a decimal or thousands; set the decimal mark");
    }
    table.format_.decimal = most().mark;
    table.format_.has_thousands = most().with_thousands;
  }

  /// Whether numbers that were read by the `earlier` evidence would now be read otherwise.
  bool overturns(const DecimalMarks& earlier) const {
    if (most().mark != earlier.most().mark) {
      return earlier.most().uses > 0;
    }
    return most().with_thousands != earlier.most().with_thousands &&
           std::min(earlier.points_.uses, earlier.commas_.uses) > 0;
  }

 private:
  const MarkTally& most() const {
    return std::pair(commas_.certain, commas_.uses) > std::pair(points_.certain, points_.uses)
               ? commas_
               : points_;
  }

  MarkTally points_{'.'};
  MarkTally commas_{','};
  bool whole_numbers_ = false;
};

}  // namespace bpnn::detail
