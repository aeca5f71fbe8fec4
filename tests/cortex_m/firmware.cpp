// A whole program for a Cortex-M4. It learns with the update rule RULE, and prints the skipped
// steps, the bytes of stack that it used and the bits of each parameter, through semihosting.

#include "learning.hpp"

namespace {

constexpr std::uintptr_t stack_top = 0x20010000;
constexpr std::uint32_t unused = 0xdeadbeef;

void ask_host([[maybe_unused]] std::uintptr_t operation, [[maybe_unused]] std::uintptr_t argument) {
#ifdef __arm__
  asm volatile("mov r0, %0; mov r1, %1; bkpt 0xab" ::"r"(operation), "r"(argument)
               : "r0", "r1", "memory");
#endif
}

void print(std::uint32_t word) {
  std::array<char, 10> line{};
  for (std::size_t i = 0; i < 8; ++i) {
    line[i] = "0123456789abcdef"[(word >> (28 - 4 * i)) & 15U];
  }
  line[8] = '\n';
  ask_host(0x04, reinterpret_cast<std::uintptr_t>(line.data()));
}

volatile std::uint32_t& word_at(std::uintptr_t address) {
  return *reinterpret_cast<volatile std::uint32_t*>(address);  // NOLINT(performance-no-int-to-ptr)
}

[[gnu::noinline]] void learn() {
  Learner<bpnn::RULE> net({.learning_rate = 0.02});
  print(learn_product(net));
  std::uintptr_t lowest = stack_top - 8192;
  while (word_at(lowest) == unused) {
    lowest += 4;
  }
  print(static_cast<std::uint32_t>(stack_top - lowest));
  for (const float value : net.parameters()) {
    print(std::bit_cast<std::uint32_t>(value));
  }
}

}  // namespace

extern "C" void reset() {
  word_at(0xe000ed88) = 0xf00000;  // switches the floating-point unit on
  for (std::uintptr_t at = stack_top - 8192; at < stack_top - 64; at += 4) {
    word_at(at) = unused;
  }
  learn();
  ask_host(0x18, 0x20026);  // a normal exit
}

struct Vectors {
  std::uintptr_t stack;
  void (*start)();
};
[[gnu::section(".vectors"), gnu::used]] extern const Vectors vectors{stack_top, reset};
