#pragma once

#include <bpnn/kernels/dispatch.hpp>

#include "checks.hpp"

/// Calls `check()` with each instruction set that the processor has, then lifts the limit.
template <class Check>
void for_each_instruction_set(Check check) {
  using bpnn::InstructionSet;
  for (const auto set : {InstructionSet::baseline, InstructionSet::avx2, InstructionSet::avx512}) {
    bpnn::limit_instruction_set(set);
    if (bpnn::instruction_set() == set) {
      INFO("instruction set ", static_cast<int>(set));
      check();
    }
  }
  bpnn::detail::choose_kernels();
}
