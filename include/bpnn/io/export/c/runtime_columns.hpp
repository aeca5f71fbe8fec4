#pragma once

// The C code for dates, names and classes, which every kind of header shares.
namespace bpnn::detail::c_runtime {

inline constexpr const char* time = R"(
/* Seconds since the start of 1970, for a date of the Gregorian calendar and a time of day. */
static inline int64_t $_time(int year, int month, int day, int hour, int minute, int second) {
  const int32_t years = year - (month < 3), months = (month + 9) % 12; /* counted from March */
  const int32_t days = 365 * years + years / 4 - years / 100 + years / 400 +
                       (153 * months + 2) / 5 + day - 719469;
  return (((int64_t)days * 24 + hour) * 60 + minute) * 60 + second;
}
)";

inline constexpr const char* find = R"(
static inline $_real @gap(void) {
  $_real value;
  @set_missing(&value);
  return value;
}

static inline $_real @find(const char* name, const char* const* names) {
  for (size_t i = 0; names[i]; ++i)
    if (strcmp(names[i], name) == 0) return ($_real)i;
  return @gap();
}
)";

inline constexpr const char* classify = R"(
/* The index of the likeliest class, or -1 if the probabilities are missing. */
static inline int $_classify(const $_real* x) {
  $_real y[$_OUTPUTS];
  int best = 0;
  $_predict(x, y);
  if (@is_missing(y)) return -1;
  for (int k = 1; k < $_OUTPUTS; ++k) best = y[k] > y[best] ? k : best;
  return best;
}
)";

}  // namespace bpnn::detail::c_runtime
