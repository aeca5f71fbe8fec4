#include "../support/instruction_sets.hpp"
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

template <class Net>
void check_against_differences(std::size_t rows, std::size_t outputs, bpnn::Random& random) {
  CAPTURE(rows);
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

}  // namespace

TEST_CASE_TEMPLATE("backward_from and input_gradient match finite differences", Net, SgdNet,
                   ClassNet) {
  for_each_instruction_set([] {
    bpnn::Random random(1);
    for (const std::size_t outputs : {1, 3}) {
      for (const std::size_t rows : {1, 3, 21}) {
        check_against_differences<Net>(rows, outputs, random);
      }
    }
  });
}

TEST_CASE("two networks in a chain have the gradients of one") {
  // The widest case has too many values to keep, and is computed again in blocks.
  for (const auto& [rows, width] : {std::array<std::size_t, 2>{1, 4}, {40, 4}, {300, 900}}) {
    const Problem data(rows);
    SgdNet whole({2, width, 3, 1});
    bpnn::Network<bpnn::Tanh, bpnn::Sgd, bpnn::SquaredError<bpnn::Tanh>> first({2, width});
    SgdNet second({width, 3, 1});
    const std::size_t split = first.parameters().size();
    std::ranges::copy(whole.parameters().first(split), first.parameters().begin());
    std::ranges::copy(whole.parameters().subspan(split), second.parameters().begin());

    whole.forward(data.x);
    whole.backward(data.y);
    second.forward(first.forward(data.x));
    second.backward(data.y);
    first.backward_from(second.input_gradient());
    CHECK(gap(first.gradient(), whole.gradient().first(split)) < 1e-13);
    CHECK(gap(first.input_gradient(), whole.input_gradient()) < 1e-13);

    const Matrix last = rows_of(whole.input_gradient(), rows - 1, 1);
    whole.forward(row_of(data.x, rows - 1));
    whole.backward(row_of(data.y, rows - 1));
    CHECK(whole.input_gradient().dimension() == 1);
    CHECK(gap(whole.input_gradient(), last) < 1e-13);
  }
}

TEST_CASE("backward_from and input_gradient refuse bad arguments and calls out of order") {
  SgdNet net({2, 3, 1});
  CHECK_REFUSES("expected forward(x) first", net.backward_from({1}));
  net.forward({1, 2});
  CHECK_REFUSES("after backward", net.input_gradient());
  CHECK_REFUSES("loss_gradient: expected shape (1, 1)", net.backward_from({1, 2}));
  CHECK_REFUSES("loss_gradient: expected finite", net.backward_from({not_a_number}));
  net.backward_from({1});
  net.step();
  CHECK_REFUSES("before the next step", net.input_gradient());
}
