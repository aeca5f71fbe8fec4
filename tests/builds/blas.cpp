// This program stands in for BLAS's matrix product, to see that batches really reach it.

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

TEST_CASE("batches go through BLAS, and single samples do not") {
  const bpnn::Network<bpnn::Tanh, bpnn::Sgd> net({2, 3, 1});
  net.predict({1, 2});
  CHECK(products == 0);
  net.predict(xt::ones<double>({50, 2}));
  CHECK(products == 2);
}
