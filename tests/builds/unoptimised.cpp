#include "../kernels/dispatched.cpp"

TEST_CASE("the environment can limit the instruction set") {
  setenv("BPNN_INSTRUCTION_SET", "baseline", 1);
  bpnn::detail::choose_kernels();
  CHECK(bpnn::instruction_set() == bpnn::InstructionSet::baseline);
  setenv("BPNN_INSTRUCTION_SET", "sse9", 1);
  CHECK_REFUSES("expected baseline, avx2 or avx512, got sse9", bpnn::detail::choose_kernels());
  unsetenv("BPNN_INSTRUCTION_SET");
  bpnn::detail::choose_kernels();
  CHECK(bpnn::instruction_set() == bpnn::detail::widest_instruction_set());
}
