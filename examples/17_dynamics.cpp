// Teaches: `fit_dynamics`, a free run, and model-predictive control. A pump fills a tank through a
// long pipe, and that tank drains into a second one, whose level is measured with noise. The
// program learns the plant from one log, checks the model on another, and then steers the level
// with it.
//
//     dynamics
//
// Expect a free run that is within about 0.01 of the true level, and a level that settles within
// about 0.01 of each goal. The plots are results/dynamics.png and results/dynamics_control.png.

#include <bpnn/bpnn.hpp>
#include <deque>
#include <iostream>

#include "support/command_line.hpp"
#include "support/plot.hpp"

namespace {

class Tanks {
 public:
  explicit Tanks(std::uint64_t seed) : random_(seed) {}

  /// Takes the pump's command, from 0 to 1, and returns the measured level.
  double step(double command) {
    pipe_.push_back(command);
    lower_ += 0.15 * (std::sqrt(upper_) - std::sqrt(lower_));
    upper_ = std::clamp(upper_ + 0.15 * (1.1 * pipe_.front() - std::sqrt(upper_)), 0.0, 1.0);
    pipe_.pop_front();
    return lower_ + 0.01 * random_.normal();
  }

  double level() const { return lower_; }

 private:
  bpnn::Random random_;
  std::deque<double> pipe_ = std::deque<double>(8, 0.5);
  double upper_ = 0.3;
  double lower_ = 0.3;
};

struct Log {
  std::vector<double> commands;
  std::vector<double> measured;
  std::vector<double> levels;  // without noise, which a real log would not have
};

/// A model learns only what its log shows, so the commands jump over their whole range.
Log experiment(std::size_t steps, std::uint64_t seed) {
  Tanks tanks(seed);
  bpnn::Random random(seed, 1);
  Log log;
  for (double command = 0.5; log.commands.size() < steps;) {
    command = random.below(25) == 0 ? random.uniform(0.1, 1) : command;
    log.commands.push_back(command);
    log.measured.push_back(tanks.step(command));
    log.levels.push_back(tanks.level());
  }
  return log;
}

void check_free_run(const bpnn::DynamicModel& system, const Log& log,
                    const std::filesystem::path& folder) {
  // The model gets only the first few measurements.
  const std::span start(log.measured.data(), system.lags());
  const bpnn::Array<double> run = system.simulate(log.commands, start);
  const auto [lower, upper] = system.interval(log.commands, start);
  double squares = 0;
  for (std::size_t r = 0; r < log.levels.size(); ++r) {
    squares += std::pow(run(r, 0) - log.levels[r], 2);
  }
  std::cout << "RMSE of a free run on a new log, from the true level: "
            << std::sqrt(squares / static_cast<double>(log.levels.size())) << '\n';
  example::plot(folder / "dynamics", {"A free run on a new log", "step", "level"},
                {{"95% interval", {}, lower, example::Style::band, upper},
                 {"measured", {}, log.measured, example::Style::points},
                 {"free run", {}, run}});
}

/// The command that, if it were held, would keep the coming levels nearest to the `goal`. This is
/// one Gauss-Newton step from the last command.
double next_command(const bpnn::DynamicState& state, double command, double goal) {
  constexpr std::size_t horizon = 30;
  const std::vector<double> plan(horizon, command);
  const bpnn::Array<double> levels = state.simulate(plan);
  const bpnn::Array<double> slopes = state.jacobian(plan);
  double gradient = 0;
  double curvature = 0.1;  // which keeps the command from jumping with the noise
  for (std::size_t r = 0; r < horizon; ++r) {
    double slope = 0;
    for (std::size_t earlier = 0; earlier <= r; ++earlier) {
      slope += slopes(r, 0, earlier, 0);
    }
    gradient += slope * (levels(r, 0) - goal);
    curvature += slope * slope;
  }
  return std::clamp(command - gradient / curvature, 0.1, 1.0);
}

void steer(const bpnn::DynamicModel& system, std::uint64_t seed,
           const std::filesystem::path& folder) {
  Tanks tanks(seed);
  double command = 0.5;
  bpnn::DynamicState state = system.start({command}, {tanks.step(command)});  // at rest
  Log log;
  std::vector<double> goals;
  double worst = 0;
  for (const double goal : {0.7, 0.2, 0.5}) {
    for (int step = 0; step < 120; ++step) {
      command = next_command(state, command, goal);
      state.step({command});
      state.correct({tanks.step(command)});
      log.commands.push_back(command);
      log.levels.push_back(tanks.level());
      goals.push_back(goal);
    }
    worst = std::max(worst, std::abs(tanks.level() - goal));
  }
  std::cout << "the settled level misses its goal by at most " << worst << '\n';
  example::plot(folder / "dynamics_control",
                {"Model-predictive control", "step", "level, and command"},
                {{"goal", {}, goals}, {"level", {}, log.levels}, {"command", {}, log.commands}});
}

}  // namespace

int main(int argc, char** argv) try {
  const auto [seed, folder] = example::parse_experiment(
      argc, argv, "Identifies two tanks from a log, and steers them with the model.", {});
  const Log log = experiment(1500, 3 * seed);
  const auto [system, summary] = bpnn::fit_dynamics(log.commands, log.measured, {.seed = seed});
  std::cout << summary << '\n';
  check_free_run(system, experiment(500, 3 * seed + 1), folder);
  steer(system, 3 * seed + 2, folder);
} catch (const std::exception& error) {
  return example::fail(error);
}
