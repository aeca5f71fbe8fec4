// Builds firmware.cpp for a Cortex-M4, and lets it learn in QEMU. It prints the figures that
// docs/real-time.md gives.

#include <iostream>

#include "../support/shell.hpp"
#include "learning.hpp"

namespace {

template <class Optimizer>
void check_learns_as_on_the_host(const std::string& rule) {
  const Folder folder;
  folder.succeed(
      "arm-none-eabi-g++ -std=c++20 -Os -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -fno-exceptions "
      "-fno-rtti -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Werror "
      "-ffunction-sections -Wl,--gc-sections,-e,reset,-u,vectors,--section-start=.vectors=0 "
      "-nostartfiles --specs=nano.specs -I'" BPNN_SOURCE "/include' '" BPNN_SOURCE
      "/tests/cortex_m/firmware.cpp' -o firmware -DRULE=" +
      rule);
  const std::string symbols = folder.succeed("arm-none-eabi-nm -C firmware").out;
  for (const char* const banned : {"malloc", "operator new", "__cxa_throw", "typeinfo"}) {
    CHECK_MESSAGE(!contains(symbols, banned), std::string(banned));
  }

  std::istringstream printed(
      folder
          .succeed("timeout 60 qemu-system-arm -M mps2-an386 -nographic -nic none -semihosting "
                   "-kernel firmware </dev/null 2>&1 | grep -x '[0-9a-f]*'")
          .out);
  std::uint32_t skipped = 0;
  std::uint32_t stack = 0;
  printed >> std::hex >> skipped >> stack;
  std::vector<double> parameters;
  for (std::uint32_t bits = 0; printed >> bits;) {
    parameters.push_back(std::bit_cast<float>(bits));
  }

  Learner<Optimizer> host({.learning_rate = 0.02});
  CHECK(learn_product(host) == 20);
  CHECK(skipped == 20);
  CHECK(gap(parameters, host.parameters()) < 1e-4);
  CHECK(gap(parameters, Learner<Optimizer>().parameters()) > 0.1);
  std::cout << rule << ": flash "
            << folder.succeed("arm-none-eabi-size firmware | awk 'NR == 2 {printf $1 + $2}'").out
            << " bytes, stack with the network " << stack << ", largest difference "
            << gap(parameters, host.parameters()) << '\n';
}

}  // namespace

TEST_CASE("a FixedNetwork learns on a Cortex-M4 as on the host, with no heap or exceptions") {
  check_learns_as_on_the_host<bpnn::Sgd>("Sgd");
  check_learns_as_on_the_host<bpnn::Adam>("Adam");
}
