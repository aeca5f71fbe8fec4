// The library as a compiler without GNU extensions sees it, and without BLAS.

#include <bpnn/optimizers/levenberg_marquardt.hpp>
#include <bpnn/training/restarts.hpp>

#include "../kernels/dispatched.cpp"

static_assert(bpnn::simd::Pack<float>::size == 1);

TEST_CASE("the plain 128-bit product gives the same random numbers") {
  CHECK(bpnn::detail::multiply_high(~0ULL, ~0ULL) == ~0ULL - 1);
  CHECK(bpnn::detail::multiply_high(0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9) == 0x7641f3080ff92329);
}

TEST_CASE("networks learn online, in batches, in restarts and by a solver") {
  const bpnn::Array<double> x{{0, 0}, {0, 1}, {1, 0}, {1, 1}};
  const bpnn::Array<double> y{0, 1, 1, 0};
  for (const std::size_t batch : {1, 4}) {
    bpnn::Network<bpnn::Gelu, bpnn::Adam, bpnn::CrossEntropy, float> net({2, 8, 1}, {0.05});
    const bpnn::TrainOptions options{.max_epochs = 300, .batch_size = batch};
    CHECK(bpnn::train(net, x, y, options).loss < 0.01);
    CHECK(bpnn::train_restarts(net, x, y, options, {.count = 3}).back().loss < 0.01);
  }
  bpnn::Network<bpnn::Tanh, bpnn::LevenbergMarquardt> net({2, 8, 1});
  bpnn::train(net, x, y, {.max_epochs = 100});
  CHECK(net.predict({1, 0})(0) == doctest::Approx(1));
}
