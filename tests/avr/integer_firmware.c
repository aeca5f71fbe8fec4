/* Runs an integer model.h on the rows of rows.h, on an ATmega328P, whose int has 16 bits. */

#include "model.h"
#include "report.h"
#include "rows.h"

/* In a function of its own, so that the model's stack lies below that of main. */
static __attribute__((noinline)) void evaluate(const int32_t* x, int32_t* y) {
  TCNT1 = 0;
  model_predict(x, y);
  const uint16_t ticks = TCNT1;
  show("predict_cycles=", (int32_t)ticks * 8);
#ifdef model_LEVEL
  model_interval(x, y + model_OUTPUTS, y + 2 * model_OUTPUTS);
#endif
}

static __attribute__((noinline)) int self_test(void) { return model_self_test(); }

int main(void) {
#ifdef model_LEVEL
  static int32_t y[3 * model_OUTPUTS];
#else
  static int32_t y[model_OUTPUTS];
#endif
  static int32_t x[model_INPUTS];
  const uint8_t* const top = begin(_BV(CS11)); /* a tick is 8 cycles */
  for (size_t r = 0; r < sizeof rows / sizeof rows[0]; ++r) {
    memcpy_P(x, rows[r], sizeof x);
    evaluate(x, y);
    for (size_t k = 0; k < sizeof y / sizeof *y; ++k) show("y=", y[k]);
  }
  show("self_test=", self_test());
  end(top);
  return 0;
}
