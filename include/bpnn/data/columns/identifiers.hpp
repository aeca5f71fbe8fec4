#pragma once

#include <bpnn/data/source_column.hpp>
#include <bpnn/data/standards.hpp>
#include <iterator>
#include <sstream>

// Recognises the columns that name rows, or groups of rows, instead of describing them.
namespace bpnn::detail {

/// What a column's name suggests.
enum class Naming {
  ordinary,    // "day", "Mach number"
  row_label,   // "index", "No.", "sample": an identifier only if no value repeats
  identifier,  // "SampleID", "patient", "batch no"
  repeat,      // "replicate"
};

/// In lower case. They are separated by anything but letters and '#', or begin with a capital. A
/// digit after a capital belongs to its word, as in "NO2", unless that is "ID".
inline std::vector<std::string> name_words(const std::string& name) {
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  std::string spaced;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    const bool is_letter = is_small(c) || is_capital(c) || static_cast<unsigned char>(c) > 127;
    if (c == '#' || (is_capital(c) && i > 0 && is_small(name[i - 1]))) {
      spaced += ' ';
    }
    const bool is_formula =
        c >= '0' && c <= '9' && i > 0 && is_capital(name[i - 1]) && !spaced.ends_with("ID");
    spaced += is_letter || is_formula || c == '#' ? c : ' ';
  }
  std::istringstream in(lower_case(spaced));
  return {std::istream_iterator<std::string>(in), {}};
}

/// The `list` has a space before and after each of its words.
inline bool is_among(std::string_view list, const std::string& word) {
  return list.find(' ' + word + ' ') != std::string_view::npos;
}

inline Naming naming_of(const std::string& name) {
  constexpr std::string_view ids = " id uid uuid guid identifier ";
  constexpr std::string_view subjects = " subject subj patient participant specimen serial ";
  constexpr std::string_view things =
      " sample case record obs observation row line entry item unit user person customer client"
      " student employee passenger member account order invoice animal device batch lot run s sl"
      " sr ";
  constexpr std::string_view numbers = " no nr num number # index idx key code name ";
  constexpr std::string_view times = " day week month year hour time step cycle epoch period ";
  constexpr std::string_view row_labels =
      " index idx key row rownames rownum # no nr num number unnamed sample case record obs"
      " observation entry ";

  std::vector<std::string> words = name_words(name);
  if (words.empty()) {
    return Naming::ordinary;
  }
  if (words.size() == 1 && words[0].size() > 3 &&
      words[0].ends_with("id")) {  // "userid", not "acid"
    const std::string stem = words[0].substr(0, words[0].size() - 2);
    if (is_among(subjects, stem) || is_among(things, stem)) {
      return Naming::identifier;
    }
  }
  const std::string& last = words.back();
  if (is_among(" replicate repetition ", words[0]) &&
      (words.size() == 1 || is_among(numbers, last))) {
    return Naming::repeat;
  }
  if (words.size() == 1) {
    return is_among(ids, last) || is_among(subjects, last) ? Naming::identifier
           : is_among(row_labels, last)                    ? Naming::row_label
                                                           : Naming::ordinary;
  }
  const std::string& owner = words[words.size() - 2];
  if (is_among(times, owner)) {
    return Naming::ordinary;
  }
  if (is_among(ids, last) || is_among(ids, words[0]) ||
      (is_among(numbers, last) && (is_among(subjects, owner) || is_among(things, owner)))) {
    return Naming::identifier;
  }
  return is_among(" no nr # ", last) || (owner == "row" && last == "names") ? Naming::row_label
                                                                            : Naming::ordinary;
}

/// Whether none of its numbers has a fraction or a unit.
inline bool holds_whole_numbers(const SourceColumn& source) {
  if (source.labels.empty()) {
    return std::ranges::none_of(source.values,
                                [](double value) { return value > std::floor(value); });
  }
  return std::ranges::all_of(source.labels, [&](const std::string& label) {
    const double number = parse_number(label, source.format.decimal).value_or(0);
    return Quantity(label).unit.empty() && number == std::floor(number);
  });
}

/// Whether the column holds each whole number of some range exactly once.
inline bool is_counter(const SourceColumn& source) {
  if (source.values.size() < 3 || !source.labels.empty() || !holds_whole_numbers(source)) {
    return false;
  }
  const std::vector<double> values = distinct_values(source.values);
  return values.size() == source.values.size() &&
         values.back() - values.front() == static_cast<double>(values.size() - 1);
}

/// Whether rows with the same label in `source` always have the same value in the `other` column.
/// One that hardly varies would do so by chance, and does not count.
inline bool fixes_column(const SourceColumn& source, const SourceColumn& other) {
  constexpr double nearly_constant = 0.8;  // the share of the labels that have one value
  constexpr double unknown = std::numeric_limits<double>::infinity();
  std::vector<double> fixed(source.labels.size(), unknown);
  for (std::size_t r = 0; r < source.values.size(); ++r) {
    if (!std::isnan(source.values[r]) && !std::isnan(other.values[r])) {
      const double known =
          std::exchange(fixed[static_cast<std::size_t>(source.values[r])], other.values[r]);
      if (known != unknown && known != other.values[r]) {
        return false;
      }
    }
  }
  std::unordered_map<double, double> labels_with;
  return std::ranges::all_of(fixed, [&](double value) {
    return ++labels_with[value] <= nearly_constant * static_cast<double>(fixed.size());
  });
}

/// Whether a column with these values, one for each standard, numbers them and is no setting. They
/// count up or down in steps of one, or they are whole numbers and its name says so.
inline bool numbers_standards(const std::string& name, const std::vector<Moments>& values) {
  std::vector<double> numbers(values.size());
  std::ranges::transform(values, numbers.begin(), &Moments::mean);
  numbers = distinct_values(numbers);
  if (numbers.size() < std::max(values.size(), least_standards) ||
      std::ranges::any_of(numbers, [](double number) { return number != std::round(number); })) {
    return false;
  }
  const bool counts = is_monotonic(values) &&
                      numbers.back() - numbers.front() == static_cast<double>(numbers.size() - 1);
  const std::vector<std::string> words = name_words(name);
  return counts || naming_of(name) != Naming::ordinary ||
         (!words.empty() && std::ranges::all_of(words, [](const std::string& word) {
           return is_among(" standard std cal calibrator vial tube run order number ", word);
         }));
}

/// The columns that name or number the standards, if a reading is to predict their known targets.
/// Without both, the user may well want a prediction for each name.
inline Indices names_of_standards(const DatasetView& data) {
  const std::optional<Standards> standards = find_standards(data, first_indices(data.rows));
  if (!standards || standards->scatter(data.y, data.targets, data.targets) >= known_scatter ||
      std::ranges::none_of(data.columns(),
                           [&](const auto& span) { return standards->is_reading(data, span); })) {
    return {};
  }
  Indices names;
  for (std::size_t c = 0; const auto& span : data.columns()) {
    if ((span.column.is_number()
             ? numbers_standards(span.column.name,
                                 standards->moments(data.x + span.first, data.inputs))
             : span.column.categories.size() >= least_standards) &&
        standards->scatter(data.x + span.first, data.inputs, span.count()) == 0) {
      names.push_back(c);
    }
    ++c;
  }
  return names;
}

}  // namespace bpnn::detail
