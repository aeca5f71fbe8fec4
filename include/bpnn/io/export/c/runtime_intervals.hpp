#pragma once

// The C code of an exported header's range check and intervals. It continues runtime.hpp.
namespace bpnn::detail::c_runtime {

inline constexpr const char* outside_range = R"(
/* A place in the arrays of ranges, and in a sample. */
typedef struct {
  @reader from;
  const $_real* x;
} @columns;

enum { @INSIDE, @MISSING, @BELOW, @ABOVE };

static inline void @first_column(@columns* at, const $_real* x) {
  at->from.codes = @range_codes;
  at->from.numbers = @range_numbers;
  at->x = x;
}

/* Compares the next column with what training saw of it. */
@FUNCTION @code @compare(@columns* at) {
  const @code categories = @next_code(&at->from);
  @code place = @next_code(&at->from); /* that of a gap */
  const $_real* x = at->x;
  if (categories == 0) {
    at->x = x + 1;
#if @HAS_FURTHER_INPUTS
    at->x += @next_code(&at->from);
#endif
    const $_real* const low = at->from.numbers;
    at->from.numbers += 2 + @HAS_INTERVALS; /* which need the middle */
    if (@is_missing(x)) return place;
    if (@number(low) > *x) return @BELOW;
    return @number(low + 1 + @HAS_INTERVALS) < *x ? @ABOVE : @INSIDE;
  }
  for (at->x = x + categories; x != at->x; ++x)
    if (!@is_missing(x) && *x > 0) place = @INSIDE;
  return place;
}

/* 1 if a value lies clearly beyond the training data, or is missing in a column that had no gaps.
   Otherwise 0. */
static inline int $_outside_range(const $_real* x) {
  @columns at;
  @first_column(&at, x);
  for (@code c = 0; c < @COLUMNS; ++c)
    if (@compare(&at) != @INSIDE) return 1;
  return 0;
}
)";

inline constexpr const char* interval = R"(
#if @COLUMNS > 0
/* Adds to sigma what each unfamiliar column is worth. */
static inline void @widen(@reader* from, const $_real* x, $_real* sigma) {
  @columns at;
  @first_column(&at, x);
  for (@code c = 0; c < @COLUMNS; ++c) {
    const $_real* const value = at.x;
    const @code place = @compare(&at);
    $_real novelty = place == @MISSING ? 1 : 0;
    if (place >= @BELOW) {
      const $_real* const range = at.from.numbers - 3; /* low, middle and high */
      const $_real reach = @rise(place == @BELOW ? range : range + 1, 1);
      const $_real* const end = place == @BELOW ? range : range + 2;
      if (reach > 0) novelty = (*value - @number(end)) / reach * @EXTRAPOLATION;
    }
    for (size_t k = 0; k < $_OUTPUTS; ++k) sigma[k] = @math(hypot)(@next(from) * novelty, sigma[k]);
  }
}
#endif

@FUNCTION void @ends(@state* at, const $_real* x, $_real* lower, $_real* upper) {
  $_real sigma[$_OUTPUTS] = {0}, spread[2 * $_OUTPUTS] = {0};
  if (!@mean(at, x, (@STEPS & @SPREAD) ? spread : NULL)) {
    for (size_t k = 0; k < $_OUTPUTS; ++k) {
      @set_missing(lower + k);
      @set_missing(upper + k);
    }
    return;
  }
  at->from.codes = @interval_codes;
  at->from.numbers = @interval_numbers;
  @networks(at, @INTERVAL_STEPS | @NOISE, sigma, NULL);
  for (size_t k = 0; k < $_OUTPUTS; ++k) {
    sigma[k] += @next(&at->from);
    if (@STEPS & @SPREAD) {
      if (@next_code(&at->from) & @EXPONENTIAL) spread[k] /= at->y[k];
      sigma[k] = @math(hypot)(@next(&at->from) * spread[k], sigma[k]);
    }
  }
#if @STEPS & @OFFSETS
  for (size_t k = 0; k < $_OUTPUTS; ++k) {
    const $_real narrowing = @next(&at->from);
    if (at->offsets) sigma[k] *= narrowing;
  }
#endif
#if @COLUMNS > 0
  @widen(&at->from, at->x, sigma);
#endif
  for (size_t k = 0; k < $_OUTPUTS; ++k) {
    const @code steps = @next_code(&at->from);
    const $_real reach = @next(&at->from) * @math(fabs)(sigma[k]);
    lower[k] = @move(-reach, at->y[k], steps);
    upper[k] = @move(reach, at->y[k], steps);
  }
#if @HAS_BOUNDS
  @limit(lower);
  @limit(upper);
#endif
}

/* The prediction interval, which should contain the share $_LEVEL of new measurements.
   lower and upper each receive $_OUTPUTS values. */
@FUNCTION void $_interval(const $_real* x, $_real* lower, $_real* upper) {
  @state at;
  @ends(&at, x, lower, upper);
}
)";

}  // namespace bpnn::detail::c_runtime
