#include "../support/networks.hpp"

TEST_CASE("PerLayer gives each hidden layer its activation and its initializer") {
  MixedNet<bpnn::Sgd> net({1, 1, 1, 1, 1}, {}, {.initializer = bpnn::Uniform{2, 2}});
  const double wanted = 2 / (1 + std::exp(-2 * (2 * std::tanh(2 * -1.2 + 2) + 2) - 2)) + 2;
  CHECK(net.predict({-1.2})(0) == doctest::Approx(wanted).epsilon(1e-14));
  CHECK(net.predict({{-1.2}, {0}})(0, 0) == doctest::Approx(wanted).epsilon(1e-14));
  CHECK(bpnn::Model(net).predict({-1.2})(0) == doctest::Approx(wanted).epsilon(1e-14));

  const MixedNet<bpnn::Sgd> mixed({2, 3, 4, 5, 1});
  CHECK(mixed.weights(0) == SgdNet({2, 3, 4, 5, 1}).weights(0));
  CHECK(mixed.weights(2) == MomentumNet({2, 3, 4, 5, 1}).weights(2));
  CHECK_REFUSES("expected 3 hidden widths", MixedNet<bpnn::Sgd>({2, 3, 1}));
}

TEST_CASE_TEMPLATE("PerLayer trains with each kind of optimizer", Optimizer, bpnn::Sgd, bpnn::Muon,
                   bpnn::LevenbergMarquardt) {
  const Problem data(60);
  MixedNet<Optimizer> net({2, 6, 3, 5, 1});
  const double before = rmse(net.predict(data.x), data.y);
  bpnn::train_restarts(net, data.x, data.y,
                       {.max_epochs = std::same_as<Optimizer, bpnn::Muon> ? 300U : 60U},
                       {.count = 2});
  CHECK(rmse(net.predict(data.x), data.y) < before / 4);
}

TEST_CASE("from_mlp gives a network that predicts alike, or says what differs") {
  const Problem data(5);
  const MixedNet<bpnn::Sgd> mixed({2, 6, 3, 5, 2}, {}, {.seed = 3});
  const bpnn::Mlp mlp = bpnn::Model(mixed).parts().members.at(0).mlp;
  const auto again = bpnn::from_mlp<MixedNet<bpnn::Muon>>(mlp, {.learning_rate = 0.5});
  CHECK(again.predict(data.x) == mixed.predict(data.x));
  CHECK(again.optimizer().learning_rate == 0.5);
  CHECK_REFUSES("layers[1]: its activation is linear, but the network's is tanh",
                bpnn::from_mlp<SgdNet>(mlp));

  const ClassNet classifier({2, 4, 3}, {}, {.seed = 3});
  bpnn::Mlp softmax = bpnn::to_mlp(classifier);
  CHECK(bpnn::from_mlp<ClassNet>(softmax).predict(data.x) == classifier.predict(data.x));
  CHECK_REFUSES("CrossEntropy", bpnn::from_mlp<SgdNet>(softmax));
  softmax.layers[1].biases(0) = not_a_number;
  CHECK_REFUSES("finite", bpnn::from_mlp<ClassNet>(softmax));
  CHECK_REFUSES("layers", bpnn::from_mlp<SgdNet>({}));
}
