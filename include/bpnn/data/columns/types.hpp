#pragma once

#include <bpnn/data/columns/dates.hpp>
#include <bpnn/data/columns/numbers.hpp>

namespace bpnn::detail {

/// Makes the values missing that were declared to be.
inline void remove_declared_gaps(SourceColumn& source) {
  if (source.format.missing.empty() || source.holds_times) {
    return;
  }
  const DeclaredGaps gaps(source.format.missing);
  if (source.labels.empty()) {
    std::ranges::replace_if(
        source.values, [&](double value) { return gaps.has(value); }, missing_value);
  }
  relabel(source, [&](std::size_t i) {
    return gaps.has(source.labels[i], source.format.decimal) ? "" : source.labels[i];
  });
}

/// The same for the marks that mean a gap among values of this type.
inline void remove_gap_marks(SourceColumn& source, ValueType type) {
  relabel(source, [&](std::size_t i) {
    const std::string_view label = source.labels[i];
    const bool is_gap = type == ValueType::labels
                            ? source.format.missing.empty() && is_gap_mark(label)
                            : is_number_gap_mark(label);
    return is_gap ? "" : label;
  });
}

inline ValueType input_type(const SourceColumn& source) {
  if (const auto type = time_type(source)) {
    return *type;
  }
  return NumberCensus(source).is_numeric() ? ValueType::numbers : ValueType::labels;
}

/// A few values such as 2WD and 4WD are classes.
inline ValueType target_type(const SourceColumn& source) {
  constexpr std::size_t few_values = 10;
  const NumberCensus census(source);
  return census.is_numeric() && (!census.has_named_unit() || census.values() > few_values)
             ? ValueType::numbers
             : ValueType::labels;
}

}  // namespace bpnn::detail
