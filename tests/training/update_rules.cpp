// The expected figures are PyTorch 2.5's, in double precision, after 20 full-batch steps from the
// parameters sin(1), sin(2) and so on.

#include "../support/networks.hpp"

namespace {

template <class Net>
void check_like_pytorch(Net net, const Matrix& y, bpnn::TrainOptions options, double loss,
                        const std::vector<double>& parameters) {
  std::ranges::generate(net.parameters(), [i = 0]() mutable { return std::sin(++i); });
  options.max_epochs = 20;
  options.batch_size = bpnn::full_batch;
  const auto report = bpnn::train(net, {{0.5, -1}, {1.5, 0.25}, {-0.75, 2}, {0, 1}}, y, options);
  CHECK(std::abs(report.loss - loss) < 1e-12);
  CHECK(gap(net.parameters(), parameters) < 1e-12);
}

/// Inherits the fused form of `Sgd`, which must not run in place of its own rule.
struct BiasesOnly : bpnn::Sgd {
  void update(const bpnn::Step<double>& step) const {
    step.parameters.back() -= learning_rate * step.gradient.back();
  }
};

}  // namespace

TEST_CASE("Adam") {
  check_like_pytorch(AdamNet({2, 2, 1}, {0.05}), {1.0, 0.0, 0.25, 1.0}, {}, 0.0908397467697152,
                     {0.0593786533512601, 0.0131909743222976, 0.746940066400001, -0.219928947450505,
                      -0.839323879451675, -0.133880735873407, -0.00664746530466672,
                      0.279377548731153, 0.62956135856916});
}

TEST_CASE("AdamW with softmax cross-entropy, on a cosine") {
  check_like_pytorch(ClassNet({2, 2, 3}, {.learning_rate = 0.05, .weight_decay = 0.1}),
                     {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}, {0, 0, 1}},
                     {.schedule = bpnn::cosine_decay(20)}, 0.735729514083601,
                     {0.476105562499848, 1.35634568242859, 0.222829807761098, -0.320471186182299,
                      -1.26303603903316, 0.258157143674374, 0.186628142785969, 0.809550782812757,
                      0.729136764319508, -0.0125311738577448, -1.45874336883435, -0.146524993726276,
                      -0.00490632574517904, 0.489951652222126, 1.08149598860905});
}

TEST_CASE("Sgd with logistic cross-entropy, weight decay and a stepped rate") {
  check_like_pytorch(bpnn::Network<bpnn::Tanh, bpnn::Sgd, bpnn::CrossEntropy>({2, 2, 1}, {0.5}),
                     {1.0, 0.0, 0.25, 1.0},
                     {.schedule = bpnn::step_decay(6, 0.5), .weight_decay = 0.01},
                     0.667260128531005,
                     {0.460200116926186, 0.289192022253346, 0.0928203488922407, -0.807082819203681,
                      -0.986459494603056, -0.358697828394908, 0.0333576280788328, 0.497462550462361,
                      0.466903631277817});
}

TEST_CASE("Rprop with the Huber loss") {
  check_like_pytorch(RpropNet({2, 2, 1}, {}, {}, {.delta = 0.3}), {1.0, 0.0, 0.25, 1.0}, {},
                     0.0379311626476536,
                     {0.465723621963493, -0.957582569398055, 0.570360407153627, -0.550574356299928,
                      -0.525196105010423, -0.0124184069285975, -0.497842488413864,
                      0.275426760216808, 0.576402099348176});
}

TEST_CASE("schedules reach online training, and continue across calls") {
  const auto schedule = bpnn::warm_up(1, bpnn::step_decay(1, 0.25));
  CHECK(gap(std::array{schedule(0), schedule(1), schedule(2)}, std::array{0.5, 1.0, 0.25}) == 0);
  CHECK(bpnn::cosine_decay(10, 0.1)(99) == doctest::Approx(0.1));

  SgdNet net({1, 1}, {0.5}, {.initializer = bpnn::Uniform{0, 0}});
  for (int call = 0; call < 3; ++call) {
    bpnn::train(net, {0}, {1}, {.max_epochs = 1, .schedule = schedule});
  }
  CHECK(net.biases(0)(0) == doctest::Approx(1 - 0.75 * 0.5 * 0.875));
}

TEST_CASE("the update of a class derived from a built-in rule runs on every path") {
  const Problem data(8);
  const bpnn::Network<bpnn::Tanh, BiasesOnly> fresh({2, 1}, {},
                                                    {.initializer = bpnn::Uniform{1, 1}});
  for (const std::size_t batch : {1, 4}) {
    auto alone = fresh;
    auto restarted = fresh;
    bpnn::train(alone, data.x, data.y, {.max_epochs = 2, .batch_size = batch});
    bpnn::train_restarts(restarted, data.x, data.y, {.max_epochs = 2, .batch_size = batch});
    for (const auto& net : {alone, restarted}) {
      CHECK(gap(net.parameters().first(2), std::array{1, 1}) == 0);
      CHECK(net.parameters().back() < 1);
    }
  }
}
