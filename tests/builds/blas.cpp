// This program stands in for BLAS's matrix product, to see which work reaches it.

#include <doctest/doctest.h>

#include <bpnn/network/network.hpp>
#include <bpnn/optimizers/sgd.hpp>

namespace {
int products = 0;
}

extern "C" void cblas_dgemm(CBLAS_ORDER, CBLAS_TRANSPOSE, CBLAS_TRANSPOSE, int, int, int, double,
                            const double*, int, const double*, int, double, double*, int) {
  ++products;
}

TEST_CASE("only large products go through BLAS, and never from a job or under a limit") {
  const bpnn::Network<bpnn::Tanh, bpnn::Sgd> net({1024, 1024, 1});
  const bpnn::Array<double> many = xt::ones<double>({32, 1024});
  net.predict(xt::ones<double>({8, 1024}));
  CHECK(products == 0);
  for (const std::size_t threads : {1, 2}) {
    bpnn::detail::run_jobs(threads, threads, [&](std::size_t) { net.predict(many); });
  }
  CHECK(products == 0);
  net.predict(many);
  CHECK(products == 1);
  bpnn::limit_instruction_set(bpnn::InstructionSet::avx512);
  net.predict(many);
  CHECK(products == 1);
}
