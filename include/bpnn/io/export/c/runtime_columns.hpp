#pragma once

// The C code that turns dates and names into inputs. It continues runtime.hpp.
namespace bpnn::detail::c_runtime {

inline constexpr const char* time = R"(
/* Seconds since the start of 1970, for a date of the Gregorian calendar and a time of day. */
static inline int64_t $_time(int year, int month, int day, int hour, int minute, int second) {
  const int32_t years = year - (month < 3), months = (month + 9) % 12; /* counted from March */
  const int32_t days = 365 * years + years / 4 - years / 100 + years / 400 +
                       (153 * months + 2) / 5 + day - 719469;
  return (((int64_t)days * 24 + hour) * 60 + minute) * 60 + second;
}

static inline void @set_cycle($_real* x, int64_t seconds, int64_t period) {
  const $_real turn = ($_real)6.283185307179586;
  x[0] = ($_real)((seconds % period + period) % period) / ($_real)period;
  x[1] = @math(sin)(turn * x[0]);
  x[2] = @math(cos)(turn * x[0]);
}
)";

inline constexpr const char* find = R"(
static inline $_real @find(const char* name, const char* const* names) {
  for (size_t i = 0; names[i]; ++i)
    if (strcmp(names[i], name) == 0) return ($_real)i;
  return ($_real)NAN;
}
)";

}  // namespace bpnn::detail::c_runtime
