#pragma once

// The C code that predicts in an exported header. It is the same for every model, and reads the
// arrays of constants.hpp. In it, $ stands for the model's name, and @ for the prefix of its
// private names.
//
// Each step is written so that rounding cannot reverse its direction. A monotonic model then stays
// so to the last bit, if the maths library's functions do. The small functions and narrow counters
// suit an AVR, where a stack frame beyond 63 bytes makes every local variable cost more code.
namespace bpnn::detail::c_runtime {

inline constexpr const char* reader = R"(
/* A place in a pair of arrays, which are read from start to end. */
typedef struct {
  const @code* codes;
  const $_real* numbers;
} @reader;

@FUNCTION $_real @number(const $_real* at) { return @number_at(at); }
@FUNCTION $_real @next(@reader* from) { return @number(from->numbers++); }
@FUNCTION @code @next_code(@reader* from) { return @code_at(from->codes++); }
@FUNCTION $_real @rise(const $_real* at, @code by) { return @number(at + by) - @number(at); }

/* NaN is told and made by its bits, through volatile, since a compiler may be set to assume that
   there is none. For the same reason, no result rests on arithmetic or a comparison with it. */
#ifdef __AVR__ /* where the functions are never inlined, which hides them as well */
typedef union { $_real real; @bits bits; } @either;
#else
typedef volatile union { $_real real; @bits bits; } @either;
#endif

@FUNCTION int @is_missing(const $_real* value) {
  @either seen;
  seen.real = *value;
  return (seen.bits & (@bits)-1 >> 1) > @INFINITY_BITS;
}

@FUNCTION void @set_missing($_real* value) {
  @either made;
  made.bits = @INFINITY_BITS | @INFINITY_BITS >> 1;
  *value = made.real;
}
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

inline constexpr const char* encoder = R"(
/* The working memory of a prediction. */
typedef struct {
  @reader from;
  const $_real* x;
  $_real *sums, *end; /* of the present layer */
  $_real y[$_OUTPUTS];
#if @STEPS & @OFFSETS
  const $_real* offsets; /* of the group, or null for a new one */
#endif
  $_real units[2][@WIDEST];
} @state;

/* Adds a value, times its row of weights, to the sums. */
@FUNCTION void @feed($_real value, @state* at) {
  const $_real* weight = at->from.numbers;
  $_real *sum = at->sums, *const end = at->end;
  at->from.numbers += end - sum;
  if (value == 0) return;
  for (; sum != end; ++sum) *sum += @number_at(weight++) * value;
}

/* Feeds the outputs of a lookup table. Each of its rows holds a knot and the outputs there. */
static inline void @look_up($_real u, @state* at) {
  const @code knots = @next_code(&at->from), stride = @next_code(&at->from);
  const $_real* row = at->from.numbers;
  at->from.numbers += (size_t)knots * stride;
  for (@code left = (@code)(knots - 1); left > 1; left = (@code)(left - left / 2)) {
    const $_real* const later = row + (size_t)(left / 2) * stride;
    if (@number(later) <= u) row = later;
  }
  u -= @number(row);
  u /= @rise(row, stride);
  u = u < 0 ? 0 : u > 1 ? 1 : u; /* now the fraction of the way to the next knot */
  for (@code k = 1; k < stride; ++k) {
    ++row;
    @feed(@rise(row, stride) * u + @number(row), at);
  }
}

#if @STEPS & (@EMBEDDING | @OFFSETS)
/* The row of the nearest whole position, or null if there is none. */
@FUNCTION const $_real* @row(const $_real* x, const $_real* table, @code rows, @code width) {
  if (@is_missing(x)) return NULL;
  const $_real position = *x + ($_real)0.5;
  return position >= 0 && position < ($_real)rows ? table + (size_t)position * width : NULL;
}

/* Feeds the sum of the rows that some inputs name. Without rows, it is one-hot encoding. */
static inline void @embed(const $_real* x, @state* at) {
  const @code count = @next_code(&at->from), rows = @next_code(&at->from);
  const @code width = @next_code(&at->from);
  const $_real* const table = at->from.numbers;
  at->from.numbers += (size_t)rows * width;
  for (@code k = 0; k < width; ++k) {
    $_real sum = 0;
    for (@code i = 0; i < count; ++i) {
      const $_real* const row = @row(x + i, table, rows, width);
      if (row) sum += @number(row + k);
      if (rows > 0 || @is_missing(x + i)) continue;
      const $_real distance = x[i] + ($_real)0.5 - ($_real)k;
      if (distance >= 0 && distance < 1) sum += 1;
    }
    @feed(sum, at);
  }
}
#endif

/* u / sqrt(1 + (u / bound)^2) */
@FUNCTION $_real @clip($_real u) {
  const $_real square = u * u;
  if (square == 0) return square;
  return @math(copysign)(1 / @math(sqrt)(1 / square + 1 / (@CLIP_BOUND * @CLIP_BOUND)), u);
}

/* Feeds the features of one input to a first layer. Inputs past those of x come from y.
   `used` holds the steps that the caller's networks need, so the compiler can drop the others. */
@FUNCTION void @encode(@state* at, unsigned used) {
  const @code i = @next_code(&at->from), steps = (@code)(@next_code(&at->from) & used & @STEPS);
  const $_real* const x = i < $_INPUTS ? at->x + i : at->y + (i - $_INPUTS);
#if @STEPS & @EMBEDDING
  if (steps & @EMBEDDING) {
    @embed(x, at);
    return;
  }
#endif
  const uint8_t missing = (uint8_t)@is_missing(x);
  $_real u = missing ? 0 : *x;
  if (steps & @LOGARITHM) {
    u /= @next(&at->from);
    u = u > 1 ? @math(log)(u) : u - 1;
  }
  if (steps & @SCALED) {
    u -= @next(&at->from);
    u /= @next(&at->from);
  }
  if (missing) u = 0;
  @feed((steps & @CLIPPED) ? @clip(u) : u, at);
  if (steps & @MARKS_GAPS) @feed(missing ? 1 : 0, at);
  if (steps & @LOOKUP) @look_up(u, at);
}
)";

inline constexpr const char* limit = R"(
/* Limits each output to its bounds. */
@FUNCTION void @limit($_real* y) {
  @reader from;
  from.codes = @bounds_codes;
  from.numbers = @bounds_numbers;
  for (size_t k = 0; k < $_OUTPUTS; ++k) {
    if (@next_code(&from) && @next(&from) > y[k]) y[k] = @number(from.numbers - 1);
    if (@next_code(&from) && @next(&from) < y[k]) y[k] = @number(from.numbers - 1);
  }
}
)";

inline constexpr const char* networks = R"(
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

/* Leaves the outputs of the next network in at->sums. */
@FUNCTION void @network(@state* at, unsigned used) {
  const $_real* values = NULL;
  for (@code layers = @next_code(&at->from); layers > 0; --layers) {
    $_real* sum = at->sums = layers % 2 ? at->units[0] : at->units[1];
    for (@code j = @next_code(&at->from); j > 0; --j) *sum++ = @next(&at->from);
    at->end = sum;
    for (@code i = @next_code(&at->from); i > 0; --i) {
      if (values) @feed(*values++, at); else @encode(at, used);
    }
    const @code which = @next_code(&at->from);
    for (values = sum = at->sums; sum != at->end; ++sum) *sum = @activate(*sum, which, used);
  }
  if (@next_code(&at->from) & used & @STEPS & @SOFTMAX)
    @softmax(at->sums, (size_t)(at->end - at->sums));
}

/* start + step, or start * exp(step). */
@FUNCTION $_real @move($_real step, $_real start, @code steps) {
  if (!(steps & @STEPS & @EXPONENTIAL)) return step + start;
  if (@math(fabs)(step) > @MAX_EXPONENT) step = @math(copysign)(@MAX_EXPONENT, step);
  return @math(exp)(step) * start;
}

/* Adds each network's share to y. Unless `spread` is null, it gathers the networks' standard
   deviations (West, 1979), and after them the sums of their shares. */
@FUNCTION void @networks(@state* at, unsigned used, $_real* y, $_real* spread) {
  for (@code networks = @next_code(&at->from); networks > 0; --networks) {
    @network(at, used);
    for (const $_real* z = at->sums; z != at->end; ++z) {
      const @code output = @next_code(&at->from), k = $_OUTPUTS > 1 ? output : 0;
      const @code steps = (@code)(@next_code(&at->from) & used & @STEPS);
      $_real value = *z;
      if (steps & @SCALED) {
        value *= @next(&at->from);
        value = @move(value, @next(&at->from), steps);
      }
      const $_real share = (steps & @SHARED) ? @next(&at->from) : 1;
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

#if @STEPS & @OFFSETS
/* Moves the prediction by the offsets of a known group. */
static inline void @offset(@state* at) {
  const @code input = @next_code(&at->from), rows = @next_code(&at->from);
  $_real total = 0;
  at->offsets = @row(at->x + input, at->from.numbers, rows, $_OUTPUTS);
  if (!at->offsets) return;
  for (size_t k = 0; k < $_OUTPUTS; ++k)
    total += at->y[k] = @move(@number(at->offsets + k), at->y[k], @next_code(&at->from));
  if (@next_code(&at->from))
    for (size_t k = 0; k < $_OUTPUTS; ++k) at->y[k] /= total;
}
#endif

/* Leaves the prediction in at->y, or returns 0 if an input is missing that must not be. */
@FUNCTION int @mean(@state* at, const $_real* x, $_real* spread) {
  at->from.codes = @prediction_codes;
  at->from.numbers = @prediction_numbers;
  for (at->x = x; x != at->x + $_INPUTS; ++x)
    if (!@next_code(&at->from) && @is_missing(x)) return 0;
  for (size_t k = 0; k < $_OUTPUTS; ++k) at->y[k] = 0;
  @networks(at, @PREDICTION_STEPS, at->y, spread);
  for (size_t k = 0; (@STEPS & @COMMON_OFFSET) && k < $_OUTPUTS; ++k) at->y[k] += @next(&at->from);
#if @STEPS & @OFFSETS
  @offset(at);
#endif
#if @HAS_BOUNDS
  @limit(at->y);
#endif
  return 1;
}

/* x holds $_INPUTS raw values. y receives $_OUTPUTS values, or probabilities.
   NaN is a missing value in a column that had gaps in training. Elsewhere it makes y NaN. */
@FUNCTION void $_predict(const $_real* x, $_real* y) {
  @state at;
  const int answered = @mean(&at, x, NULL);
  for (size_t k = 0; k < $_OUTPUTS; ++k)
    if (answered) y[k] = at.y[k]; else @set_missing(y + k);
}
)";

inline constexpr const char* cycle = R"(
static inline void @set_cycle($_real* x, int64_t seconds, int64_t period) {
  const $_real turn = ($_real)6.283185307179586;
  x[0] = ($_real)((seconds % period + period) % period) / ($_real)period;
  x[1] = @math(sin)(turn * x[0]);
  x[2] = @math(cos)(turn * x[0]);
}
)";

}  // namespace bpnn::detail::c_runtime
