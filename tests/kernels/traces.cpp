// Runs of the original NumPy and Octave programs, from stated weights.

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "../support/networks.hpp"

namespace {

using nlohmann::json;

/// Weights are stored as [layer][out][in].
std::vector<double> flat_parameters(const json& stored) {
  std::vector<double> flat;
  for (std::size_t l = 0; l < stored["weights"].size(); ++l) {
    const json& weights = stored["weights"][l];
    for (std::size_t i = 0; i < weights[0].size(); ++i) {
      for (const json& unit : weights) {
        flat.push_back(unit[i]);
      }
    }
    for (const json& bias : stored["biases"][l]) {
      flat.push_back(bias);
    }
  }
  return flat;
}

Matrix stored_rows(const json& rows) {
  Matrix matrix = Matrix::from_shape({rows.size(), rows[0].size()});
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    matrix.flat(i) = rows[i / matrix.shape(1)][i % matrix.shape(1)];
  }
  return matrix;
}

/// Rounded step by step as NumPy does it.
std::pair<Matrix, Matrix> heart_samples(std::size_t count) {
  constexpr double reach = 1.81659;
  Matrix x = Matrix::from_shape({count, std::size_t{1}});
  Matrix y = x;
  for (std::size_t i = 0; i < count; ++i) {
    const volatile double offset =
        static_cast<double>(i) * (2 * reach / static_cast<double>(count - 1));
    const double at = x.flat(i) = i + 1 == count ? reach : offset - reach;
    const volatile double square = at * at;
    y.flat(i) = std::pow(square, 1.0 / 3) +
                0.9 * std::sqrt(3.3 - square) * std::sin(10 * std::numbers::pi * at);
  }
  return {x, y};
}

/// One epoch through the primitives. Returns the running sum of |e|, or of e² / 2.
template <class Net>
double online_epoch(Net& net, const Matrix& x, const Matrix& y, bool absolute) {
  double error = 0;
  for (std::size_t r = 0; r < x.shape(0); ++r) {
    const double miss = net.forward(row_of(x, r))(0) - y(r, 0);
    const double loss = net.backward(row_of(y, r));
    error += absolute ? std::abs(miss) : loss;
    net.step();
  }
  return error;
}

template <class Net>
class Replay {
 public:
  Replay(const json& trace, const typename Net::Optimizer& optimizer, bool primitives)
      : trace_(trace),
        net_(trace["layer_sizes"].get<std::vector<std::size_t>>(), optimizer),
        primitives_(primitives),
        absolute_(trace["error_definition"] == "sum_abs_online"),
        goal_(trace["goal"].is_null() ? 0 : trace["goal"].get<double>()) {
    std::tie(x_, y_) = trace["inputs"].is_null()
                           ? heart_samples(10'000)
                           : std::pair(stored_rows(trace["inputs"]), stored_rows(trace["targets"]));
  }

  void check() {
    begin(trace_["initial"], trace_["initial_velocity"], 0);
    for (const json& snapshot : trace_["snapshots"]) {
      if (snapshot["epoch"] <= 100) {
        run_until(snapshot["epoch"]);
        compare(snapshot, 1e-12);
      }
    }
    if (trace_["last_reproducible"] == false) {
      begin(trace_["resume"], trace_["resume"]["velocity"], trace_["resume"]["epoch"]);
    }
    run_until(trace_["max_epochs"]);
    CHECK(reached_ == (trace_["reached_goal"] == true));
    compare(trace_["snapshots"].back(), 1e-9);
    const json& test = trace_["test"];
    CHECK(gap(net_.predict(stored_rows(test["inputs"])), stored_rows(test["predictions"])) < 1e-9);
  }

 private:
  void begin(const json& weights, const json& velocity, std::size_t epoch) {
    std::ranges::copy(flat_parameters(weights), net_.parameters().begin());
    std::copy_n(flat_parameters(velocity).begin(), net_.optimizer_state().size(),
                net_.optimizer_state().begin());
    epoch_ = epoch;
  }

  void run_until(std::size_t limit) {
    const auto rows = static_cast<double>(x_.shape(0));
    if (primitives_) {
      for (; epoch_ < limit && !reached_; ++epoch_) {
        error_ = online_epoch(net_, x_, y_, absolute_);
        reached_ = error_ < goal_;
      }
    } else if (epoch_ < limit) {
      const auto report = bpnn::train(net_, x_, y_,
                                      {.max_epochs = limit - epoch_,
                                       .shuffle = false,
                                       .goal = goal_ / rows,
                                       .goal_rule = bpnn::GoalRule::running});
      epoch_ += report.epochs;
      error_ = report.history.back() * rows;
      reached_ = report.stop == bpnn::Stop::goal;
    }
  }

  void compare(const json& snapshot, double tolerance) const {
    CAPTURE(epoch_);
    CHECK(epoch_ == snapshot["epoch"].get<std::size_t>());
    CHECK(gap(net_.parameters(), flat_parameters(snapshot)) < tolerance);
    if (primitives_ || !absolute_) {  // `train` keeps no sum of |e|
      CHECK(error_ == doctest::Approx(snapshot["error"].get<double>()).epsilon(tolerance));
    }
  }

  const json& trace_;
  Net net_;
  bool primitives_;
  bool absolute_;
  double goal_;
  Matrix x_;
  Matrix y_;
  std::size_t epoch_ = 0;
  double error_ = 0;
  bool reached_ = false;
};

void check_printed_heart(std::size_t samples, const std::vector<double>& printed, double finished,
                         double running, double precision) {
  MomentumNet net({1, 5, 1}, {.learning_rate = 0.05, .momentum = 0});
  std::ranges::copy(printed, net.parameters().begin());
  net.biases(0) *= -1;  // they were printed as thresholds
  net.biases(1) *= -1;
  const auto [x, y] = heart_samples(samples);
  const Matrix errors = xt::abs(net.predict(x) - y);
  CHECK(std::abs(std::accumulate(errors.begin(), errors.end(), 0.0) - finished) < precision);
  CHECK(std::abs(online_epoch(net, x, y, true) - running) < precision);
}

}  // namespace

TEST_CASE("every trace is reproduced, through the primitives and through train") {
  using XorNet = bpnn::Network<bpnn::Sigmoid, bpnn::Sgd, bpnn::SquaredError<bpnn::Sigmoid>>;
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(BPNN_SOURCE "/tests/traces")) {
    const json trace = json::parse(std::ifstream(file.path()));
    const double rate = trace["learning_rate"];
    for (const bool primitives : {true, false}) {
      INFO(file.path().stem().string(), ", primitives: ", primitives);
      if (trace["activations"].back() == "sigmoid") {
        Replay<XorNet>(trace, {rate}, primitives).check();
      } else {
        Replay<MomentumNet>(trace, {rate, trace["momentum"]}, primitives).check();
      }
    }
    ++count;
  }
  CHECK(count == 23);
}

TEST_CASE("the published weights of the heart give the known errors") {
  check_printed_heart(100,
                      {3.12169479, -0.12887541, -3.3705294, 0.68280681, -0.15176392, 2.41933289,
                       2.5423254, 2.67626102, 2.92251419, 2.58144723, 1.25280733, 0.07273052,
                       1.29053161, 0.28913382, 0.09012128, -0.13334891},
                      80.97, 83.88, 0.005);
  check_printed_heart(10'000,
                      {-9.34109363, -6.26655843, 0.38915887, -2.666515, -2.69118967, 1.47712007,
                       4.86462404, -2.89037925, 1.12851018, 1.31828715, 3.28226408, 4.90921857,
                       4.96920982, -4.36115203, -4.59367305, 3.29980763},
                      8537, 566, 0.5);
}
