#pragma once

#include <bpnn/data/column_inputs.hpp>
#include <map>

// Recognises a column of numbers, and the units and words among them.
namespace bpnn::detail {

/// With more, the letters after the digits are parts of codes.
inline constexpr std::size_t max_units = 3;

/// Sorts the labels of a column into numbers, by their unit, and words.
class NumberCensus {
 public:
  /// The `source` must outlive it.
  explicit NumberCensus(const SourceColumn& source)
      : source_(source), counts_(label_counts(source)) {
    std::map<std::string, Unit> by_key;
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      const std::string& label = source.labels[i];
      filled_ += is_number_gap_mark(label) ? 0 : counts_[i];
      if (const Quantity quantity(label); !quantity.number.empty()) {
        Unit& unit = quantity.unit.empty() ? bare_ : by_key[unit_key(quantity.unit)];
        unit = {unit.rows == 0 ? std::string(quantity.unit) : unit.name, quantity.number == label,
                unit.rows + counts_[i], unit.values + 1};
      }
    }
    for (std::size_t i = 0; i < counts_.size() && !by_key.empty(); ++i) {  // a unit alone is a gap
      filled_ -= source.labels[i].size() < 10 && !is_number_gap_mark(source.labels[i]) &&
                         by_key.contains(unit_key(source.labels[i]))
                     ? counts_[i]
                     : 0;
    }
    for (const auto& [key, unit] : by_key) {
      // Beside plain numbers, 50plus alone is a word.
      if (by_key.size() == 1 ? unit.is_sign || unit.values > 1 || bare_.rows == 0
                             : unit.rows > 1 && (unit.values > 1 || bare_.rows == 0)) {
        units_.push_back(unit);
      }
    }
    std::ranges::stable_sort(units_, std::greater(), &Unit::rows);
    units_.resize(units_.size() > max_units ? 0 : units_.size());
  }

  /// How many different numbers there are.
  std::size_t values() const { return bare_.values + total(&Unit::values); }
  bool has_named_unit() const { return !std::ranges::all_of(units_, &Unit::is_sign); }

  bool is_numeric() const {
    const std::size_t rows = bare_.rows + total(&Unit::rows);
    if (2 * (has_named_unit() ? bare_.rows : rows) >= filled_) {
      return (filled_ > 0 || std::ranges::all_of(source_.labels, is_gap_mark)) && !has_long_codes();
    }
    // 1st, 2nd and 3rd are labels.
    return (rows == filled_ && units_.size() == 1) ||
           (5 * rows >= 4 * filled_ && values() > 2 * units_.size());
  }

  /// With its units, and the words that recur.
  Column column() const {
    Column column{source_.name};
    for (const Unit& unit : units_) {
      column.units.push_back(unit.name);
    }
    if (bare_.rows > 1 && (has_named_unit() || units_.size() > 1)) {
      column.units.emplace_back();
    }
    add_words(column);
    return column;
  }

 private:
  struct Unit {
    std::string name;
    bool is_sign = false;  // of a currency, or a percent sign
    std::size_t rows = 0;
    std::size_t values = 0;
  };

  std::size_t total(std::size_t Unit::*count) const {
    std::size_t sum = 0;
    for (const Unit& unit : units_) {
      sum += unit.*count;
    }
    return sum;
  }

  /// Whether two different whole numbers become the same `double`.
  bool has_long_codes() const {
    std::unordered_map<double, std::string> seen;
    return std::ranges::any_of(source_.labels, [&](const std::string& label) {
      const auto number = is_long_code(label) ? parse_plain(label) : std::nullopt;
      return number && seen.emplace(*number, shortest_decimal(label)).first->second !=
                           shortest_decimal(label);
    });
  }

  void add_words(Column& column) const {
    const std::vector<Reading> readings = number_readings(column, source_);
    std::vector<double> numbers;
    std::vector<std::size_t> word_counts(counts_.size());
    std::unordered_map<std::string, std::size_t> spellings;
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      const Quantity quantity(source_.labels[i]);
      const bool is_misread = !quantity.number.empty() && (quantity.number == source_.labels[i] ||
                                                           !number_of(quantity, source_.format));
      if (readings[i].state == Reading::State::known) {
        numbers.push_back(readings[i].value);
      } else if (readings[i].state != Reading::State::missing && !is_misread) {
        word_counts[spellings.emplace(spelling_key(source_.labels[i]), i).first->second] +=
            counts_[i];
      }
    }
    if (spellings.empty() || numbers.empty()) {
      return;
    }
    numbers = sorted_values(std::move(numbers));
    for (const std::size_t i : commonest_first(source_.labels, word_counts)) {
      if (word_counts[i] > 1 && column.words.size() < max_categories) {
        column.words.push_back(source_.labels[i]);
        column.word_numbers.push_back(number_for(source_.labels[i], numbers));
      }
    }
  }

  /// The number in a word such as <1 or 50plus, if it is like the others, or else their median.
  double number_for(std::string_view word, const std::vector<double>& sorted) const {
    word.remove_prefix(std::min(word.find_first_of("0123456789"), word.size()));
    const double number =
        parse_number(word.substr(0, word.find_first_not_of("0123456789.,")), source_.format.decimal)
            .value_or(missing_value);
    const double range = sorted.back() - sorted.front();
    return number >= sorted.front() - range && number <= sorted.back() + range
               ? number
               : sorted[sorted.size() / 2];
  }

  const SourceColumn& source_;
  std::vector<std::size_t> counts_;
  std::size_t filled_ = 0;
  Unit bare_;
  std::vector<Unit> units_;  // the commonest first
};

inline void tell_of_units_and_words(const Column& column, std::vector<std::string>& notices) {
  if (column.units.size() > 1) {
    std::vector<std::string> units = column.units;
    std::ranges::replace(units, "", "no unit");
    notices.push_back(text(in_quotes(column.name), " has numbers in ", first_few(units, 4, " and "),
                           ". They are not converted, and each unit has a 0/1 input."));
  }
  if (!column.words.empty()) {
    notices.push_back(text(in_quotes(column.name), " has ", quoted_list(column.words, 5),
                           " among its numbers. Each such word has a 0/1 input."));
  }
}

}  // namespace bpnn::detail
