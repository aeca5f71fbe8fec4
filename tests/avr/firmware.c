/* Runs model.h on the rows of rows.h, on an ATmega328P. A float is printed as its 32 bits. */

#include <string.h>

#include "model.h"
#include "report.h"
#include "rows.h"

#define CYCLES_PER_TICK 64

static void show_outputs(const char* label, const float* values) {
  for (int k = 0; k < model_OUTPUTS; ++k) {
    int32_t bits;
    memcpy(&bits, values + k, sizeof bits);
    show(label, bits);
  }
}

/* In a function of its own, so that the model's stack lies below that of main. */
static __attribute__((noinline)) void evaluate(const float* x, float* y, float* upper,
                                               uint16_t* ticks) {
  TCNT1 = 0;
  model_predict(x, y);
  ticks[0] = TCNT1;
#ifdef model_LEVEL
  TCNT1 = 0;
  model_interval(x, upper + model_OUTPUTS, upper);
  ticks[1] = TCNT1;
#else
  (void)upper;
#endif
}

static __attribute__((noinline)) int self_test(void) { return model_self_test(); }

int main(void) {
  const uint8_t* const top = begin(_BV(CS11) | _BV(CS10));
  for (size_t r = 0; r < sizeof rows / sizeof rows[0]; ++r) {
    float x[model_INPUTS], y[model_OUTPUTS], bounds[2 * model_OUTPUTS];
    uint16_t ticks[2];
    memcpy_P(x, rows[r], sizeof x);
    evaluate(x, y, bounds, ticks);
    show_outputs("y=", y);
    show("predict_cycles=", (int32_t)ticks[0] * CYCLES_PER_TICK);
    show("outside=", model_outside_range(x));
#ifdef model_LEVEL
    show_outputs("lower=", bounds + model_OUTPUTS);
    show_outputs("upper=", bounds);
    show("interval_cycles=", (int32_t)ticks[1] * CYCLES_PER_TICK);
#endif
  }
  show("self_test=", self_test());
  end(top);
  return 0;
}
