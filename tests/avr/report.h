/* What the test programs for an ATmega328P share. They print to its serial port. */

#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <stdlib.h>

#define PAINT 0xA5

extern uint8_t __heap_start;

static void send(const char* text) {
  for (; *text != '\0'; ++text) {
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = (uint8_t)*text;
  }
}

static void show(const char* label, int32_t value) {
  char digits[12];
  send(label);
  send(ltoa(value, digits, 10));
  send("\n");
}

/* Starts the timer with this prescaler, paints the free memory, and returns the top of that. */
static inline __attribute__((always_inline)) const uint8_t* begin(uint8_t prescaler) {
  UCSR0B = _BV(TXEN0);
  TCCR1B = prescaler;
  uint8_t* const top = (uint8_t*)SP;
  for (volatile uint8_t* at = &__heap_start; at < top; ++at) *at = PAINT;
  return top;
}

/* Prints the most stack that was used. Sleep with no interrupts ends the simulation. */
static void end(const uint8_t* top) {
  const uint8_t* deepest = &__heap_start;
  while (*deepest == PAINT) ++deepest;
  show("stack=", top - deepest);
  cli();
  sleep_mode();
}
