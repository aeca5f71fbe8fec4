#pragma once

#include <bpnn/data/columns/identifiers.hpp>

// Recognises rows that are sorted by a date.
namespace bpnn::detail {

/// Whether the `times` rise, or fall, from each row to the next with the same key. A few steps may
/// go the other way, as when one store's rows end and another's begin. `keys` may be empty.
inline bool runs_in_order(const std::vector<double>& times, const std::vector<double>& keys) {
  constexpr std::size_t steps_for_each_slip = 9;
  constexpr std::size_t beyond_chance = 20;  // steps
  std::vector<double> seen;
  Distinct<double> distinct(seen);
  std::vector<double> latest;  // the time of each key
  std::size_t rises = 0;
  std::size_t falls = 0;
  for (std::size_t r = 0; r < times.size() && std::min(rises, falls) <= times.size() / 10; ++r) {
    const double key = keys.empty() ? 0 : keys[r];
    if (!std::isnan(times[r]) && !std::isnan(key)) {
      const std::size_t position = distinct.position(key);
      latest.resize(seen.size(), times[r]);
      const double before = std::exchange(latest[position], times[r]);
      rises += times[r] > before ? 1 : 0;
      falls += times[r] < before ? 1 : 0;
    }
  }
  const auto [slips, steps] = std::minmax(rises, falls);
  if (keys.empty() && slips == 0) {
    return times.size() >= beyond_chance / 2;
  }
  return steps >= std::max({beyond_chance, steps_for_each_slip * slips,
                            keys.empty() ? 0 : times.size() / 10});
}

/// A list of people is often in the order in which they joined, and is still no series.
inline bool names_an_attribute(const std::string& name) {
  return std::ranges::any_of(name_words(name), [](const std::string& word) {
    return is_among(" birth birthday birthdate born dob hire hired hiring hiredate joined joining ",
                    word);
  });
}

/// Whether the rows are sorted by these `times`, as a whole or within the values of some column.
inline bool is_sorted_by(const std::vector<double>& times,
                         const std::vector<SourceColumn>& columns) {
  return 2 * filled_rows(times) > times.size() &&
         (runs_in_order(times, {}) || std::ranges::any_of(columns, [&](const SourceColumn& key) {
            return !key.values.empty() && runs_in_order(times, key.values);
          }));
}

}  // namespace bpnn::detail
