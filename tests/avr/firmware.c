/* Runs model.h on the rows of rows.h, on an ATmega328P, and prints to its serial port. A float is
   printed as its 32 bits. */

#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <stdlib.h>
#include <string.h>

#include "model.h"
#include "rows.h"

#define CYCLES_PER_TICK 64
#define PAINT 0xA5

extern uint8_t __heap_start;

static void send(const char* text) {
  for (; *text != '\0'; ++text) {
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = (uint8_t)*text;
  }
}

static void show(const char* label, uint32_t value) {
  char digits[11];
  send(label);
  send(ultoa(value, digits, 10));
  send("\n");
}

static void show_outputs(const char* label, const float* values) {
  for (int k = 0; k < model_OUTPUTS; ++k) {
    uint32_t bits;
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
  UCSR0B = _BV(TXEN0);
  TCCR1B = _BV(CS11) | _BV(CS10);
  uint8_t* const top = (uint8_t*)SP;
  for (volatile uint8_t* at = &__heap_start; at < top; ++at) *at = PAINT;

  for (size_t r = 0; r < sizeof rows / sizeof rows[0]; ++r) {
    float x[model_INPUTS], y[model_OUTPUTS], bounds[2 * model_OUTPUTS];
    uint16_t ticks[2];
    memcpy_P(x, rows[r], sizeof x);
    evaluate(x, y, bounds, ticks);
    show_outputs("y=", y);
    show("predict_cycles=", (uint32_t)ticks[0] * CYCLES_PER_TICK);
    show("outside=", (uint32_t)model_outside_range(x));
#ifdef model_LEVEL
    show_outputs("lower=", bounds + model_OUTPUTS);
    show_outputs("upper=", bounds);
    show("interval_cycles=", (uint32_t)ticks[1] * CYCLES_PER_TICK);
#endif
  }
  show("self_test=", (uint32_t)self_test());

  const uint8_t* deepest = &__heap_start;
  while (*deepest == PAINT) ++deepest;
  show("stack=", (uint32_t)(top - deepest));

  /* Sleep with no interrupts ends the simulation. */
  cli();
  sleep_mode();
  return 0;
}
