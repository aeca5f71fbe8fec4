#include "../support/networks.hpp"

namespace {

/// The worst relative error of a function of SIMD vectors, in units of epsilon.
template <class Real, class Fast, class Exact>
double worst_error(double reach, Fast fast, Exact exact, double top_exponent = 3) {
  using Pack = bpnn::simd::Pack<Real>;
  bpnn::Random random(1);
  long double worst = 0;
  for (int i = 0; i < 60'000; ++i) {
    // Evenly over the range, evenly near zero, and evenly over the exponents.
    const double size = i % 3 == 0   ? reach
                        : i % 3 == 1 ? 3
                                     : std::exp(random.uniform(-70, top_exponent));
    const auto x = static_cast<Real>(size * random.uniform(-1, 1));
    const long double wanted = exact(static_cast<long double>(x));
    for (const Real got : {fast(Pack(x)).get(0), fast(x)}) {
      const long double error = std::abs(got / wanted - 1);
      if (std::isnan(error)) {
        return infinity;
      }
      worst = std::max(worst, error);
    }
  }
  return static_cast<double>(worst / std::numeric_limits<Real>::epsilon());
}

}  // namespace

TEST_CASE_TEMPLATE("exp, sigmoid and tanh are within 3 epsilon", Real, float, double) {
  const double reach = sizeof(Real) == 8 ? 708 : 87;
  CHECK(worst_error<Real>(
            reach, [](auto x) { return bpnn::simd::exp(x); },
            [](long double x) { return std::exp(x); }) < 3);
  CHECK(worst_error<Real>(
            reach, [](auto x) { return bpnn::simd::sigmoid(x); },
            [](long double x) { return 1 / (1 + std::exp(-x)); }) < 3);
  CHECK(worst_error<Real>(
            reach, [](auto x) { return bpnn::simd::tanh(x); },
            [](long double x) { return std::tanh(x); }) < 3);
}

TEST_CASE_TEMPLATE("huge arguments saturate, and NaN stays NaN", Real, float, double) {
  using Pack = bpnn::simd::Pack<Real>;
  using Limits = std::numeric_limits<Real>;
  for (const Real huge : {Real{709}, Real{1e10F}, Limits::max(), Limits::infinity()}) {
    CHECK(bpnn::Sigmoid::value(Pack(huge)).get(0) == 1);
    CHECK(bpnn::Sigmoid::value(Pack(-huge)).get(0) == 0);
    CHECK(bpnn::Tanh::value(Pack(huge)).get(0) == 1);
    CHECK(bpnn::Tanh::value(Pack(-huge)).get(0) == -1);
    CHECK(bpnn::simd::exp(Pack(-huge)).get(0) == 0);
  }
  const Pack nan(Limits::quiet_NaN());
  CHECK(std::isnan(bpnn::simd::exp(nan).get(0)));
  CHECK(std::isnan(bpnn::Sigmoid::value(nan).get(0)));
  CHECK(std::isnan(bpnn::Tanh::value(nan).get(0)));
  CHECK(std::isnan(bpnn::Relu::value(nan).get(0)));
  CHECK(std::isnan(bpnn::LeakyRelu::value(nan).get(0)));
}

TEST_CASE_TEMPLATE("Gelu is exact but for rounding", Real, float, double) {
  const auto gelu = [](auto z) { return bpnn::Gelu::value(z); };
  const auto exact = [](long double z) { return z * std::erfc(-z / std::sqrt(2.0L)) / 2; };
  // Rounding z² costs z² / 4 epsilon in the lower tail.
  CHECK(worst_error<Real>(3, gelu, exact, 0) < 8);
  CHECK(worst_error<Real>(10, gelu, exact, 0) < 8 + 10 * 10 / 4);
  CHECK(bpnn::Gelu::value(Real{1e30F}) == Real{1e30F});
  CHECK(bpnn::Gelu::value(Real{-1e30F}) == 0);
}

TEST_CASE("random numbers have the stated distributions, and never change") {
  bpnn::Random random(0);
  CHECK(random.bits() == 0x568a9b0b1a2c05ec);

  constexpr int draws = 60'000;
  double mean = 0;
  double square = 0;
  std::array<int, 9> orders{};
  for (int i = 0; i < draws; ++i) {
    mean += random.uniform(2, 4) / draws;
    square += std::pow(random.normal(), 2) / draws;
    std::array<std::size_t, 3> order{};
    random.permutation(order);
    ++orders.at(3 * order[0] + order[1]);
  }
  CHECK(std::abs(mean - 3) < 0.01);
  CHECK(std::abs(square - 1) < 0.03);
  CHECK(std::ranges::count_if(orders, [](int n) { return std::abs(n - draws / 6) < 400; }) == 6);
}
