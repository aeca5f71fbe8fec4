#pragma once

#include <bpnn/fit/recipes.hpp>
#include <bpnn/model/member.hpp>
#include <bpnn/optimizers/adam.hpp>
#include <bpnn/optimizers/lbfgs.hpp>
#include <bpnn/optimizers/levenberg_marquardt.hpp>
#include <bpnn/training/schedules.hpp>
#include <bpnn/training/train.hpp>
#include <chrono>

namespace bpnn::detail {

/// Hides Adam's online loops, which `fit` never runs and which are slow to compile.
struct BatchAdam : Adam {
  void per_weight() = delete;
};

/// Trains one network to a recipe.
template <class SolverActivation, class AdamActivation, class Loss>
class Trainer {
 public:
  using Smooth = SolverActivation;
  using Deep = AdamActivation;

  /// `seconds` 0 sets no limit.
  static Member run(const Recipe& recipe, const TrainingSet& set, std::uint64_t seed,
                    double seconds) {
    const Trainer trainer(recipe, set, seed, seconds);
    if (recipe.method == Method::adam) {
      return trainer.descend();
    }
    if constexpr (is_squared_error<Loss>) {
      if (recipe.method == Method::levenberg_marquardt) {
        return trainer.solve(LevenbergMarquardt{.bayesian = !recipe.weight_decay});
      }
    }
    return trainer.solve(Lbfgs{});
  }

 private:
  using Clock = std::chrono::steady_clock;

  Trainer(const Recipe& recipe, const TrainingSet& set, std::uint64_t seed, double seconds)
      : recipe_(recipe), set_(set), seed_(seed), seconds_(seconds) {}

  double time_spent() const {
    return seconds_ == 0 ? 0
                         : std::chrono::duration<double>(Clock::now() - began_).count() / seconds_;
  }

  template <class Net, class Real>
  Member finish(Net& net, const std::vector<Real>& x, const std::vector<Real>& y,
                TrainOptions options) const {
    const std::size_t rows = x.size() / set_.inputs.size();
    options.max_epochs = recipe_.epochs;
    options.on_epoch = [this](const Epoch&) { return time_spent() < 1; };
    train(net, {x.data(), {2, rows, set_.inputs.size()}},
          {y.data(), {2, rows, set_.outputs.size()}}, options);
    Member member{{}, to_mlp(net), std::vector(set_.outputs.size(), 1.0)};
    for (std::size_t i = 0; i < set_.inputs.size(); ++i) {
      const double scale = set_.inputs.scale[i];
      member.encoder.inputs.push_back({i, set_.inputs.offset[i], scale > 0 ? scale : 1e300});
    }
    for (std::size_t k = 0; k < set_.outputs.size(); ++k) {
      member.encoder.targets.push_back({k, set_.outputs.offset[k], set_.outputs.scale[k]});
    }
    return member;
  }

  Member descend() const {
    Network<Deep, BatchAdam, Loss, float> net(
        recipe_.topology,
        {{.learning_rate = 0.005, .weight_decay = recipe_.weight_decay.value_or(0)}},
        {.seed = seed_});
    const auto schedule = [this, cosine = cosine_decay(recipe_.epochs)](std::uint64_t epoch) {
      // Short of time, it cools early and does not stop hot.
      const double by_clock = time_spent() * static_cast<double>(recipe_.epochs);
      return cosine(std::max(epoch, static_cast<std::uint64_t>(std::min(by_clock, 1e9))));
    };
    return finish(net, set_.x, set_.y, {.batch_size = recipe_.batch_size, .schedule = schedule});
  }

  template <class Solver>
  Member solve(const Solver& solver) const {
    const std::size_t inputs = set_.inputs.size();
    NetworkOptions start{.seed = seed_};
    if (inputs <= 3 && recipe_.topology.depth() == 2) {
      start.initializer = NguyenWidrow{};
    }
    Network<Smooth, Solver, Loss> net(recipe_.topology, solver, start);
    if (start.initializer) {
      // It expects inputs on [-1, 1], and standard ones reach nearly twice as far.
      for (double& weight : net.parameters().first(inputs * recipe_.topology.sizes()[1])) {
        weight /= 1.8;
      }
    }
    return finish(net, set_.solver_x, set_.solver_y,
                  {.weight_decay = recipe_.weight_decay.value_or(0)});
  }

  const Recipe& recipe_;
  const TrainingSet& set_;
  std::uint64_t seed_;
  double seconds_;
  Clock::time_point began_ = Clock::now();
};

}  // namespace bpnn::detail
