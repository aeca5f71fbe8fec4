#pragma once

#include <bpnn/core/buffer.hpp>
#include <bpnn/core/errors.hpp>
#include <bpnn/core/statistics.hpp>
#include <bpnn/data/cells/dates.hpp>
#include <bpnn/data/cells/gaps.hpp>
#include <bpnn/data/dataset.hpp>
#include <bpnn/data/distinct.hpp>
#include <bpnn/data/phrases.hpp>
#include <numeric>

// What is done to any `SourceColumn`, whatever it holds.
namespace bpnn::detail {

/// Something is wrong with the values, and not with the options. For a table it becomes a
/// `FileError`.
class DataError : public std::invalid_argument {
 public:
  explicit DataError(const std::string& cause) : invalid_argument("bpnn: " + cause) {}

  const char* cause() const { return what() + std::string_view("bpnn: ").size(); }
};

template <class... Parts>
[[noreturn]] BPNN_COLD void reject_data(Parts... parts) {
  throw DataError(text(parts...));
}

/// Builds a column of labels, in which each different one stands once.
class LabelCollector {
 public:
  explicit LabelCollector(std::vector<std::string>& labels) : labels_(labels) {}

  /// The value of a row with this label. An empty one is missing.
  double value_of(std::string_view label) {
    return label.empty() ? missing_value : static_cast<double>(labels_.position(label));
  }

 private:
  Distinct<std::string, std::string_view> labels_;
};

/// A row's value as a table would hold it, for messages.
inline std::string cell_text(const SourceColumn& source, std::size_t row) {
  const double value = source.values[row];
  // Left to itself, to_chars writes 100000 as 1e+05.
  const bool is_plain = std::abs(value) >= 1e-5 && std::abs(value) < 1e20;
  std::array<char, 32> digits{};
  return std::isnan(value)        ? ""
         : !source.labels.empty() ? source.labels[static_cast<std::size_t>(value)]
         : source.holds_times     ? date_text(value)
         : is_plain
             ? number_label(value)
             : std::string(digits.data(),
                           std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

/// Turns numeric codes into labels. A column of labels stays as it is.
inline SourceColumn with_labels(SourceColumn source) {
  if (source.labels.empty()) {
    std::vector<double> codes;
    Distinct<double> distinct(codes);
    for (double& value : source.values) {
      value = std::isnan(value) ? value : static_cast<double>(distinct.position(value));
    }
    source.labels.resize(codes.size());
    std::ranges::transform(codes, source.labels.begin(), number_label);
    source.format.decimal = '.';
  }
  return source;
}

/// Gives each row the label that `rename` makes of its old label's position. Labels that no row has
/// are dropped.
template <class Rename>
void relabel(SourceColumn& source, const Rename& rename) {
  if (source.labels.empty()) {
    return;
  }
  std::vector<std::string> labels;
  LabelCollector collector(labels);
  std::vector<std::optional<double>> renamed(source.labels.size());
  for (double& value : source.values) {
    if (!std::isnan(value)) {
      const auto old = static_cast<std::size_t>(value);
      if (!renamed[old]) {
        renamed[old] = collector.value_of(rename(old));
      }
      value = renamed[old].value_or(missing_value);
    }
  }
  source.labels = std::move(labels);
}

/// `rows` must rise.
inline void keep_rows(SourceColumn& source, const std::vector<std::size_t>& rows) {
  if (rows.size() < source.values.size()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      source.values[i] = source.values[rows[i]];
    }
    source.values.resize(rows.size());
    if (!source.zones.empty()) {
      source.zones = gathered(source.zones.data(), 1, rows);
    }
    relabel(source, [&](std::size_t label) { return source.labels[label]; });
  }
}

/// The number of rows with each label.
inline std::vector<std::size_t> label_counts(const SourceColumn& source) {
  std::vector<std::size_t> counts(source.labels.size());
  for (std::size_t r = 0; r < source.values.size() && !counts.empty(); ++r) {
    if (!std::isnan(source.values[r])) {
      ++counts[static_cast<std::size_t>(source.values[r])];
    }
  }
  return counts;
}

/// The positions of the labels, with the commonest first. Of equally common ones the shortest is.
inline std::vector<std::size_t> commonest_first(const std::vector<std::string>& labels,
                                                const std::vector<std::size_t>& counts) {
  std::vector<std::size_t> order(labels.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return counts[a] != counts[b] ? counts[a] > counts[b]
                                  : std::pair(labels[a].size(), std::string_view(labels[a])) <
                                        std::pair(labels[b].size(), std::string_view(labels[b]));
  });
  return order;
}

inline std::size_t filled_rows(const std::vector<double>& values) {
  return static_cast<std::size_t>(
      std::ranges::count_if(values, [](double value) { return !std::isnan(value); }));
}

}  // namespace bpnn::detail
