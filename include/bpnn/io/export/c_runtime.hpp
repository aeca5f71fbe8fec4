#pragma once

// The C code of an exported header, which is the same for every model and reads the tables of
// c_tables.hpp. In it, $ stands for the model's name, and @ for the prefix of its private names.
//
// Each step is written so that rounding cannot reverse its direction. A monotonic model then stays
// so to the last bit, if the maths library's functions do.
namespace bpnn::detail::c_runtime {

inline constexpr const char* reader = R"(
/* A place in a pair of tables, which are read from start to end. */
typedef struct {
  const @code* codes;
  const $_real* numbers;
} @reader;

static inline size_t @next_code(@reader* from) { return @code_at(from->codes++); }
static inline $_real @next(@reader* from) { return @number_at(from->numbers++); }
)";

/// Abramowitz and Stegun (1964), formula 7.1.26.
inline constexpr const char* erfc = R"(
static inline $_real @erfc($_real z) {
#ifdef __AVR__ /* whose library has no erfc; this is within 2e-7 */
  const $_real t = 1 / (1 + ($_real)0.3275911 * @math(fabs)(z));
  $_real tail = ($_real)1.061405429 * t - ($_real)1.453152027;
  tail = (tail * t + ($_real)1.421413741) * t - ($_real)0.284496736;
  tail = (tail * t + ($_real)0.254829592) * t * @math(exp)(-z * z);
  return z < 0 ? 2 - tail : tail;
#else
  return @math(erfc)(z);
#endif
}
)";

inline constexpr const char* networks = R"(
/* Adds a value, times its row of weights, to the sums of a layer. */
static inline void @feed(@reader* from, $_real value, $_real* sums, size_t count) {
  const $_real* const weights = from->numbers;
  from->numbers += count;
  if (value == 0) return;
  for (size_t j = 0; j < count; ++j) sums[j] += @number_at(weights + j) * value;
}

/* u / sqrt(1 + (u / bound)^2) */
static inline $_real @clip($_real u) {
  const $_real square = u * u;
  if (square == 0) return 0;
  return ($_real)(u < 0 ? -1 : 1) / @math(sqrt)(1 / square + 1 / (@CLIP_BOUND * @CLIP_BOUND));
}

/* Reads a table's knots, and gives the row of values below u and the fraction to the next row. */
static inline const $_real* @locate(@reader* from, size_t knots, size_t width, $_real u,
    $_real* fraction) {
  const $_real* const knot = from->numbers;
  size_t low = 0, high = knots - 1;
  while (high - low > 1) {
    const size_t middle = (low + high) / 2;
    if (@number_at(knot + middle) <= u) low = middle; else high = middle;
  }
  const $_real left = @number_at(knot + low), right = @number_at(knot + high);
  *fraction = u >= right ? 1 : u <= left ? 0 : (u - left) / (right - left);
  from->numbers += knots * (1 + width);
  return knot + knots + low * width;
}

/* Feeds the features of one input to a first layer. */
static inline void @encode(@reader* from, unsigned used, $_real x, $_real* sums,
    size_t count) {
  const size_t steps = @next_code(from) & used & @STEPS;
  const $_real* row = NULL;
  size_t width = 0;
  $_real u = x, fraction = 0;
  if (steps & @LOGARITHM) {
    u /= @next(from);
    u = u > 1 ? @math(log)(u) : u - 1;
  }
  if (steps & @SCALED) {
    u -= @next(from);
    u /= @next(from);
  }
  if (x != x) u = 0;
  if (steps & @LOOKUP) {
    const size_t knots = @next_code(from);
    width = @next_code(from);
    row = @locate(from, knots, width, u, &fraction);
  }
  @feed(from, (steps & @CLIPPED) ? @clip(u) : u, sums, count);
  if (steps & @MARKS_GAPS) @feed(from, x != x ? 1 : 0, sums, count);
  for (size_t k = 0; k < width; ++k) {
    const $_real low = @number_at(row + k), high = @number_at(row + width + k);
    const $_real value = low + fraction * (high - low);
    @feed(from, (value > high) == (high > low) ? high : value, sums, count);
  }
}

static inline void @softmax($_real* values, size_t count) {
  $_real top = values[0], total = 0;
  if ($_OUTPUTS == 2 && count == 2) { /* this form keeps a monotonic classifier so */
    const $_real odds = @math(exp)(values[1] - values[0]);
    values[0] = 1 / (1 + odds);
    values[1] = odds > 0 ? 1 / (1 + 1 / odds) : odds;
    return;
  }
  for (size_t j = 1; j < count; ++j) top = values[j] > top ? values[j] : top;
  for (size_t j = 0; j < count; ++j) total += values[j] = @math(exp)(values[j] - top);
  for (size_t j = 0; j < count; ++j) values[j] /= total;
}

static inline $_real @limited_exp($_real z) {
  return @math(exp)(z > @MAX_EXPONENT ? @MAX_EXPONENT : z < -@MAX_EXPONENT ? -@MAX_EXPONENT : z);
}

/* Adds each network's share to y. Inputs past those of x come from `predicted`. Unless `spread` is
   null, it gathers the networks' standard deviations (West, 1979), and after them their shares.
   `used` holds the steps that these networks need, so that the compiler can drop the others. */
static inline void @networks(@reader* from, unsigned used,
    void (*activate)(size_t, $_real*, size_t), const $_real* x, const $_real* predicted,
    $_real* y, $_real* spread) {
  $_real units[2][@WIDEST];
  for (size_t networks = @next_code(from); networks > 0; --networks) {
    const size_t layers = @next_code(from);
    size_t count = @next_code(from);
    $_real* values = units[0];
    for (size_t l = 0; l < layers; ++l) {
      $_real* const sums = units[l % 2];
      const size_t width = @next_code(from);
      for (size_t j = 0; j < width; ++j) sums[j] = @next(from);
      for (size_t i = 0; i < count; ++i) {
        if (l == 0) {
          const size_t input = @next_code(from);
          @encode(from, used, input < $_INPUTS ? x[input] : predicted[input - $_INPUTS], sums,
              width);
        } else {
          @feed(from, values[i], sums, width);
        }
      }
      activate(@next_code(from), sums, width);
      values = sums;
      count = width;
    }
    if (@next_code(from) & used & @STEPS & @SOFTMAX) @softmax(values, count);
    for (size_t j = 0; j < count; ++j) {
      const size_t k = @next_code(from), steps = @next_code(from) & used & @STEPS;
      $_real value = values[j];
      if (steps & @SCALED) {
        const $_real offset = @next(from);
        value *= @next(from);
        value = (steps & @EXPONENTIAL) ? offset * @limited_exp(value) : offset + value;
      }
      const $_real share = (steps & @SHARED) ? @next(from) : 1;
      if ((@STEPS & @SPREAD) && spread) {
        const $_real before = spread[$_OUTPUTS + k], after = before + share;
        if (before > 0)
          spread[k] = @math(hypot)(spread[k],
              @math(sqrt)(share * before / after) * (value - y[k] / before));
        spread[$_OUTPUTS + k] = after;
      }
      y[k] += share * value;
    }
  }
}

static inline void @mean(const $_real* x, $_real* y, $_real* spread) {
  @reader from = {@prediction_codes, @prediction_numbers};
  $_real start = 0; /* or NaN, which then reaches every output */
  for (size_t i = 0; i < $_INPUTS; ++i)
    if (!@next_code(&from) && x[i] != x[i]) start = x[i];
  for (size_t k = 0; k < $_OUTPUTS; ++k) y[k] = start;
  @networks(&from, @PREDICTION_STEPS, @prediction_activate, x, x, y, spread);
  for (size_t k = 0; (@STEPS & @BASELINE) && k < $_OUTPUTS; ++k) y[k] += @next(&from);
}

/* x holds $_INPUTS raw values. y receives $_OUTPUTS values, or probabilities.
   NaN is a missing value in a column that had gaps in training. Elsewhere it makes y NaN. */
static inline void $_predict(const $_real* x, $_real* y) {
  $_real mean[$_OUTPUTS];
  @mean(x, mean, NULL);
  for (size_t k = 0; k < $_OUTPUTS; ++k) y[k] = mean[k];
}
)";

inline constexpr const char* classify = R"(
/* The index of the likeliest class, or -1 if the probabilities are NaN. */
static inline int $_classify(const $_real* x) {
  $_real y[$_OUTPUTS];
  int best = 0;
  $_predict(x, y);
  for (int k = 1; k < $_OUTPUTS; ++k) best = y[k] > y[best] ? k : best;
  return y[best] >= 0 ? best : -1;
}
)";

inline constexpr const char* outside_range = R"(
enum { @INSIDE, @MISSING, @BEYOND };

/* Compares the next column of *x with what training saw, and moves *x past it. For a number beyond
   the range, *distance is how far, in units of that end's distance from the middle. */
static inline int @compare(@reader* from, const $_real** x, $_real* distance) {
  const size_t categories = @next_code(from);
  const int gap = @next_code(from) ? @INSIDE : @MISSING;
  if (categories > 0) {
    int result = gap;
    for (size_t i = 0; i < categories; ++i) result = *(*x)++ > 0 ? (int)@INSIDE : result;
    return result;
  }
  const $_real value = *(*x)++, low = @next(from), high = @next(from);
  const $_real end = value < low ? low : high, middle = @HAS_INTERVALS ? @next(from) : end;
  if (value != value) return gap;
  if (value >= low && value <= high) return @INSIDE;
  if (distance) *distance = middle == end ? 0 : (value - end) / (end - middle);
  return @BEYOND;
}

/* 1 if a value lies clearly beyond the training data, or is missing in a column that had no gaps.
   Otherwise 0. */
static inline int $_outside_range(const $_real* x) {
  @reader from = {@range_codes, @range_numbers};
  for (size_t c = 0; c < @COLUMNS; ++c)
    if (@compare(&from, &x, NULL) != @INSIDE) return 1;
  return 0;
}
)";

inline constexpr const char* widen = R"(
/* Adds to sigma what each unfamiliar column is worth. */
static inline void @widen(@reader* from, const $_real* x, $_real* sigma) {
  @reader range = {@range_codes, @range_numbers};
  const $_real extrapolation = @next(from);
  for (size_t c = 0; c < @COLUMNS; ++c) {
    $_real distance = 0;
    const int state = @compare(&range, &x, &distance);
    const $_real novelty = state == @MISSING ? 1 : extrapolation * distance;
    for (size_t k = 0; k < $_OUTPUTS; ++k) {
      const $_real worth = @next(from);
      if (state != @INSIDE) sigma[k] = @math(hypot)(sigma[k], worth * novelty);
    }
  }
}
)";

inline constexpr const char* interval = R"(
/* The prediction interval, which should contain the share $_LEVEL of new measurements.
   lower and upper each receive $_OUTPUTS values. */
static inline void $_interval(const $_real* x, $_real* lower, $_real* upper) {
  @reader from = {@interval_codes, @interval_numbers};
  $_real y[$_OUTPUTS], sigma[$_OUTPUTS] = {0}, spread[2 * $_OUTPUTS] = {0};
  @mean(x, y, spread);
  @networks(&from, @INTERVAL_STEPS, @interval_activate, x, y, sigma, NULL);
  for (size_t k = 0; k < $_OUTPUTS; ++k) {
    if (@next_code(&from) & @STEPS) spread[k] /= y[k];
    sigma[k] += @next(&from);
    sigma[k] = @math(hypot)(sigma[k], @next(&from) * spread[k]);
  }
#if @COLUMNS > 0
  @widen(&from, x, sigma);
#endif
  for (size_t k = 0; k < $_OUTPUTS; ++k) {
    const size_t relative = @next_code(&from) & @STEPS & @EXPONENTIAL;
    const $_real reach = @next(&from) * sigma[k];
    lower[k] = relative ? y[k] * @limited_exp(-reach) : y[k] - reach;
    upper[k] = relative ? y[k] * @limited_exp(reach) : y[k] + reach;
  }
}
)";

inline constexpr const char* self_test = R"(
/* 1 if $_predict gives the expected outputs for a few made-up samples. Otherwise 0. */
static inline int $_self_test(void) {
  @reader from = {@self_test_codes, @self_test_numbers};
  for (size_t samples = @next_code(&from); samples > 0; --samples) {
    $_real x[$_INPUTS], y[$_OUTPUTS];
    for (size_t i = 0; i < $_INPUTS; ++i) {
      const volatile $_real value = @next(&from); /* for the device to compute, not the compiler */
      x[i] = value;
    }
    $_predict(x, y);
    for (size_t k = 0; k < $_OUTPUTS; ++k) {
      const $_real expected = @next(&from), tolerance = @next(&from);
      if (expected != expected ? y[k] == y[k] : !(@math(fabs)(y[k] - expected) <= tolerance))
        return 0;
    }
  }
  return 1;
}
)";

}  // namespace bpnn::detail::c_runtime
