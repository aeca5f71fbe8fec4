#include "../support/allocations.hpp"
#include "../support/networks.hpp"

namespace {

template <class Net, std::size_t... Sizes>
using FixedLike =
    bpnn::FixedNetwork<bpnn::Widths<Sizes...>, typename Net::Activation, typename Net::Optimizer,
                       typename Net::Loss, typename Net::Real>;

template <class Array>
Array random_array(bpnn::Random& random) {
  Array values;
  std::ranges::generate(
      values, [&] { return static_cast<typename Array::value_type>(random.uniform(-1, 1)); });
  return values;
}

/// Half of the steps come before a conversion each way.
template <class Net, std::size_t... Sizes>
void check_learns_like_network(double tolerance = 1e-11) {
  using Fixed = FixedLike<Net, Sizes...>;
  Net net({Sizes...}, {}, {.seed = 4});
  Fixed fixed({}, {.seed = 4});
  REQUIRE(gap(fixed.parameters(), net.parameters()) == 0);
  bpnn::Random random(1);
  for (std::size_t i = 0; i < 20; ++i) {
    if (i == 10) {
      fixed = Fixed(fixed.to_network());
    }
    const auto x = random_array<typename Fixed::Inputs>(random);
    typename Fixed::Outputs y{};
    y[i % y.size()] = 1;
    CHECK(gap(fixed.predict(x), net.predict(x)) < tolerance);
    CHECK(allocations_in([&] { fixed.forward(x); }).count == 0);
    net.forward(x);
    CHECK(std::abs(fixed.backward(y) - net.backward(y)) < tolerance);
    CHECK(allocations_in([&] { CHECK(fixed.step(0.5)); }).count == 0);
    net.step(0.5);
  }
  CHECK(gap(fixed.parameters(), net.parameters()) < tolerance);
  CHECK(gap(fixed.to_network().optimizer_state(), net.optimizer_state()) < tolerance);
}

// Storage that was sized for the default settings would be too small for others.
struct SizedBySettings {
  std::size_t history = 1;
  constexpr std::size_t state_size(std::size_t parameters) const { return history * parameters; }
};
static_assert(!bpnn::detail::has_constant_sizes<SizedBySettings>());
static_assert(bpnn::detail::has_constant_sizes<bpnn::Muon>());

}  // namespace

TEST_CASE("a FixedNetwork learns as a Network does") {
  check_learns_like_network<SgdNet, 1, 5, 1>();
  check_learns_like_network<SgdNet, 3, 2>();
  check_learns_like_network<FloatNet, 9, 19, 1, 7, 3>(1e-5);
  check_learns_like_network<MomentumNet, 2, 1, 1>();
  check_learns_like_network<ClassNet, 8, 37, 6, 3>();
  check_learns_like_network<RpropNet, 2, 3, 1>();
  check_learns_like_network<MixedNet<bpnn::Muon>, 3, 6, 2, 5, 2>(1e-9);
}

TEST_CASE_TEMPLATE("a FixedNetwork skips what it cannot learn from", Net, AdamNet, RpropNet) {
  FixedLike<Net, 2, 3, 1> net;
  static_assert(noexcept(net.forward({}))&& noexcept(net.backward({}))&& noexcept(net.step()));
  auto twin = net;
  const auto learns = [](auto& any, double x, double y) {
    any.forward({x, 0.5});
    any.backward({y});
    return any.step();
  };
  CHECK_FALSE(net.step());
  CHECK(std::isnan(net.backward({1})));
  for (const double bad : {not_a_number, infinity}) {
    CHECK(std::isnan(net.predict({bad, 0})[0]));
    CHECK_FALSE(learns(net, bad, 1));
    CHECK_FALSE(learns(net, 1, bad));
  }
  CHECK(learns(net, 1, 1));
  CHECK_FALSE(net.step());  // the gradient is used up
  CHECK(learns(twin, 1, 1));
  CHECK(gap(net.parameters(), twin.parameters()) == 0);
  CHECK(net.steps() == 1);

  net.forward({1, 1});
  net.backward({5});
  CHECK_FALSE(net.step(1e200));
  CHECK(gap(net.parameters(), twin.parameters()) == 0);
  CHECK(gap(net.to_network().optimizer_state(), twin.to_network().optimizer_state()) == 0);
}

TEST_CASE("a FixedNetwork names a bad setting, and takes weights from any optimizer") {
  using Fixed = FixedLike<SgdNet, 2, 3, 1>;
  CHECK(Fixed().bad_setting() == nullptr);
  CHECK(Fixed({}, {.initializer = bpnn::Uniform{1, 0}}).bad_setting() == std::string("Uniform"));
  Fixed backwards({.learning_rate = -1});
  CHECK(backwards.bad_setting() == std::string("learning_rate"));
  backwards.forward({1, 1});
  backwards.backward({1});
  CHECK_FALSE(backwards.step());

  MarquardtNet solved({2, 3, 1}, {}, {.seed = 9});
  CHECK(gap(Fixed(solved).parameters(), solved.parameters()) == 0);
  solved.freeze(0);
  CHECK_REFUSES("unfreeze", Fixed{solved});
  CHECK_REFUSES("widths", Fixed{SgdNet({2, 4, 1})});
}
