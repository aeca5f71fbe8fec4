#include "../support/networks.hpp"

namespace {

/// The derivative of `function` by each of the `values`, by central differences.
template <class Function>
std::vector<double> differences(std::span<double> values, Function function) {
  constexpr double step = 1e-6;
  std::vector<double> slopes;
  for (double& value : values) {
    const double kept = value;
    value = kept + step;
    const double above = function();
    value = kept - step;
    slopes.push_back((above - function()) / (2 * step));
    value = kept;
  }
  return slopes;
}

}  // namespace

TEST_CASE_TEMPLATE("backward_from and input_gradient match finite differences", Net, SgdNet,
                   ClassNet) {
  bpnn::Random random(1);
  for (const std::size_t outputs : {1, 3}) {
    for (const std::size_t rows : {1, 3, 21, 300}) {
      Net net({2, 5, 4, outputs});
      Matrix x = random_matrix(rows, 2, random);
      const Matrix slopes = random_matrix(rows, outputs, random);
      const auto total_loss = [&] {
        const Matrix y = net.predict(x);
        return std::inner_product(y.begin(), y.end(), slopes.begin(), 0.0);
      };
      const auto mean_loss = [&] { return total_loss() / static_cast<double>(rows); };
      net.forward(x);
      net.backward_from(slopes);
      CHECK(net.input_gradient().shape() == x.shape());
      CHECK(gap(net.input_gradient(), differences(x.storage(), total_loss)) < 1e-7);
      CHECK(gap(net.gradient(), differences(net.parameters(), mean_loss)) < 1e-7);
    }
  }
}
