#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

// With some compilers doctest names a case by its line alone, which clashes in a unity build.
#ifdef BPNN_FILE_ID
#undef DOCTEST_ANONYMOUS
#define DOCTEST_ANONYMOUS(name) DOCTEST_CAT(DOCTEST_CAT(name, BPNN_FILE_ID), __LINE__)
#endif

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class Range>
std::vector<double> values_of(const Range& range) {
  return {range.begin(), range.end()};
}

/// The largest difference. Infinite if the lengths differ, or for a NaN.
inline double gap(const std::vector<double>& a, const std::vector<double>& b) {
  if (a.size() != b.size()) {
    return infinity;
  }
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::isnan(a[i] - b[i])) {
      return infinity;
    }
    largest = std::max(largest, std::abs(a[i] - b[i]));
  }
  return largest;
}

template <class A, class B>
double gap(const A& a, const B& b) {
  return gap(values_of(a), values_of(b));
}

inline bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// The statement must throw, with `part` in its message.
#define CHECK_REFUSES(part, ...)                       \
  do {                                                 \
    std::string message_ = "(nothing was thrown)";     \
    try {                                              \
      __VA_ARGS__;                                     \
    } catch (const std::exception& error_) {           \
      message_ = error_.what();                        \
    }                                                  \
    CHECK_MESSAGE(contains(message_, part), message_); \
  } while (false)
