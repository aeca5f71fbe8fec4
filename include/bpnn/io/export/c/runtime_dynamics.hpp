#pragma once

// The C code of an exported dynamic model, with $ and @ as in runtime.hpp. It follows
// `Trajectories`.
namespace bpnn::detail::c_runtime {

inline constexpr const char* dynamics = R"(
/* Where the system is now. Both arrays hold standardised rows, with the newest first. */
typedef struct {
  $_real inputs[($_LAGS + 1) * $_INPUTS + 1];
  $_real outputs[@NETWORKS][@DEPTH * $_OUTPUTS];
} $_state;

@FUNCTION int @are_finite(const $_real* values, size_t count) {
  @either seen;
  for (; count > 0; --count) {
    seen.real = *values++;
    if ((seen.bits & @INFINITY_BITS) == @INFINITY_BITS) return 0;
  }
  return 1;
}

static inline $_real @within($_real value, $_real limit) {
  return value < -limit ? -limit : value < limit ? value : limit;
}

@FUNCTION $_real @standard($_real value, int signal) {
  const $_real scale = @number(@scale + signal);
  if (scale == 0) return 0;
  return @within((value - @number(@offset + signal)) / scale,
                 signal < $_INPUTS ? @INPUT_LIMIT : @OUTPUT_LIMIT);
}

/* Makes room for a new row at the front. */
@FUNCTION void @shift($_real* rows, size_t count, size_t width) {
  memmove(rows + width, rows, (count - 1) * width * sizeof *rows);
}

@FUNCTION void @take_inputs($_state* state, const $_real* u) {
  @shift(state->inputs, $_LAGS + 1, $_INPUTS);
  for (int i = 0; i < $_INPUTS; ++i) state->inputs[i] = @standard(u[i], i);
}

/* Adds x times the next weights, and then the biases, to the sums. */
@FUNCTION void @layer(@reader* from, const $_real* x, int count, $_real* sums, int width) {
  for (int i = 0; i <= count; ++i)
    for (int j = 0; j < width; ++j) sums[j] += @next(from) * (i < count ? x[i] : 1);
}

/* Moves the next network on by one row. */
@FUNCTION void @advance(@reader* from, const $_real* inputs, $_real* outputs) {
  const int count = (int)@next_code(from), units = (int)@next_code(from);
  $_real x[@VALUES], hidden[@UNITS + 1] = {0}, y[$_OUTPUTS] = {0};
  for (int i = 0; i < count; ++i) {
    const int signal = (int)@next_code(from), lag = (int)@next_code(from);
    x[i] = signal < $_INPUTS ? inputs[lag * $_INPUTS + signal]
                             : outputs[(lag - 1) * $_OUTPUTS + signal - $_INPUTS];
  }
  if (units > 0) {
    @layer(from, x, count, hidden, units);
    for (int j = 0; j < units; ++j) hidden[j] = @math(tanh)(hidden[j]);
    @layer(from, hidden, units, y, $_OUTPUTS);
  }
  @layer(from, x, count, y, $_OUTPUTS);
  @shift(outputs, @DEPTH, $_OUTPUTS);
  for (int k = 0; k < $_OUTPUTS; ++k) outputs[k] = @within(y[k], @OUTPUT_LIMIT);
}

/* The mean of the middle half of the networks' newest values of an output. */
@FUNCTION $_real @middle(const $_state* state, int k) {
  $_real sorted[@NETWORKS], sum = 0;
  for (int n = 0, at; n < @NETWORKS; ++n) {
    for (at = n; at > 0 && sorted[at - 1] > state->outputs[n][k]; --at) sorted[at] = sorted[at - 1];
    sorted[at] = state->outputs[n][k];
  }
  for (int n = @TRIMMED; n < @NETWORKS - @TRIMMED; ++n) sum += sorted[n];
  return sum / (@NETWORKS - 2 * @TRIMMED);
}

/* Applies the $_INPUTS raw values of u, and writes that row's $_OUTPUTS values to y.
   If an input is not finite, it returns 0 and changes nothing. */
@FUNCTION int $_step($_state* state, const $_real* u, $_real* y) {
  @reader from;
  if (!@are_finite(u, $_INPUTS)) return 0;
  from.codes = @codes;
  from.numbers = @parameters;
  @take_inputs(state, u);
  for (int n = 0; n < @NETWORKS; ++n) @advance(&from, state->inputs, state->outputs[n]);
  for (int k = 0; k < $_OUTPUTS; ++k)
    y[k] = @number(@offset + $_INPUTS + k) + @number(@scale + $_INPUTS + k) * @middle(state, k);
  return 1;
}

/* Corrects the state by the measured outputs of the last step. Any that is not finite is passed over. */
@FUNCTION void $_correct($_state* state, const $_real* y) {
  for (int k = 0; k < $_OUTPUTS; ++k) {
    if (!@are_finite(y + k, 1)) continue;
    for (int n = 0; n < @NETWORKS; ++n) {
      $_real* const own = state->outputs[n] + k;
      const $_real change = @GAIN * (@standard(y[k], $_INPUTS + k) - own[0]);
      for (int r = 0; r < @DEPTH; ++r) own[r * $_OUTPUTS] += r == 0 ? change : (1 - @GAIN) * change;
    }
  }
}

/* Sets a network's earlier values of one output, which are drawn towards their mean. */
@FUNCTION void @begin($_real* own, int depth, const $_real* y, size_t rows, int k) {
  $_real mean = 0;
  for (int r = 0; r < @DEPTH; ++r) {
    const size_t row = (size_t)r < rows ? rows - 1 - (size_t)r : 0;
    own[r * $_OUTPUTS] = @standard(y[row * $_OUTPUTS], $_INPUTS + k);
    if (r < depth) mean += own[r * $_OUTPUTS] / ($_real)depth;
  }
  for (int r = 0; r < depth; ++r)
    own[r * $_OUTPUTS] = mean + @number(@trust + k) * (own[r * $_OUTPUTS] - mean);
}

/* Sets the state to that after these rows, oldest first. With fewer than $_LAGS, the system was at
   rest in the first. If there is no row, or a value is not finite, it returns 0 and changes nothing. */
@FUNCTION int $_start($_state* state, const $_real* u, const $_real* y, size_t rows) {
  const size_t first = rows < $_LAGS ? rows : $_LAGS;
  $_real unused[$_OUTPUTS];
  if (rows == 0 || !@are_finite(u, rows * $_INPUTS) || !@are_finite(y, rows * $_OUTPUTS)) return 0;
  memset(state, 0, sizeof *state);
  for (size_t r = first; r <= $_LAGS; ++r) @take_inputs(state, u);
  for (size_t r = 0; r < first; ++r) @take_inputs(state, $_INPUTS > 0 ? u + r * $_INPUTS : u);
  for (int n = 0; n < @NETWORKS; ++n)
    for (int k = 0; k < $_OUTPUTS; ++k)
      @begin(state->outputs[n] + k, (int)@code_at(@depths + n), y + k, first, k);
  for (size_t r = first; r < rows; ++r) {
    $_step(state, $_INPUTS > 0 ? u + r * $_INPUTS : u, unused);
    $_correct(state, y + r * $_OUTPUTS);
  }
  return 1;
}
)";

}  // namespace bpnn::detail::c_runtime
