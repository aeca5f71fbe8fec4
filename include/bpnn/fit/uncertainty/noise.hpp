#pragma once

#include <bpnn/data/folds.hpp>
#include <bpnn/fit/learners/stochastic.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/fit/validation/cross_validation.hpp>
#include <bpnn/model/parts.hpp>

namespace bpnn::detail {

/// The size of the errors as a function of the inputs and the prediction: for each output, a
/// constant plus the output of some networks.
struct NoiseModel {
  std::vector<double> constants;
  std::vector<Member> networks{};
  std::vector<double> held_out{};  // (rows, outputs), each from a network that did not see its row
};

/// Learns a `NoiseModel` from `sizes`, whose inputs are the model's inputs followed by its
/// predictions, and whose targets are the absolute held-out residuals.
class NoiseLearning {
 public:
  NoiseLearning(const DatasetView& sizes, const FitOptions& options, NetworkFactory make)
      : sizes_(sizes), options_(options), make_(make), means_(sizes.outputs()) {
    for (std::size_t i = 0; i < sizes.rows * sizes.outputs(); ++i) {
      means_[i % sizes.outputs()].add(sizes.y[i], sizes.weight(i / sizes.outputs()));
    }
  }

  /// The networks may store up to `room` numbers.
  NoiseModel learn(double effective_rows, std::size_t room, const RunControl& control) const {
    NoiseModel model;
    for (const Moments& mean : means_) {
      model.constants.push_back(mean.mean());
    }
    for (std::size_t r = 0; r < sizes_.rows; ++r) {
      model.held_out.insert(model.held_out.end(), model.constants.begin(), model.constants.end());
    }
    if (effective_rows >= tuning::least_noise_rows && control.proceed() &&
        std::ranges::count(sizes_.groups, sizes_.groups[0]) < std::ssize(sizes_.groups)) {
      improve(model, room, control);
    }
    return model;
  }

 private:
  /// Residuals say little about their own size, so these are small, coarse and selective.
  Candidate candidate(bool all_inputs, bool compact) const {
    EncodingPlan plan{.task = Task::noise(),
                      .clip = Clip::all,
                      .segments = compact ? 0 : std::min<std::size_t>(16, sizes_.rows / 50),
                      .lookup_width = 2,
                      .embedding_room = compact ? std::optional<std::size_t>(0) : std::nullopt};
    for (std::size_t i = sizes_.inputs - sizes_.outputs(); !all_inputs && i < sizes_.inputs; ++i) {
      plan.columns.push_back(i);
    }
    StochasticRecipe recipe{plan,
                            {compact ? tuning::small_noise_units : 16},
                            make_,
                            std::clamp<std::size_t>(sizes_.rows / 4, 600, 2000),
                            64};
    recipe.settings.sparsity = 0.1;
    return stochastic_candidate(all_inputs ? "noise by the inputs" : "noise by the prediction",
                                recipe, sizes_);
  }

  /// The negative log likelihood of a Laplace residual, less a constant, for each of the rows.
  std::vector<double> losses(std::span<const std::size_t> rows, const std::vector<double>& scales,
                             std::size_t k) const {
    std::vector<double> all;
    for (const std::size_t r : rows) {
      const double scale = scales[r * sizes_.outputs() + k];
      all.push_back(std::log(scale) + sizes_.target(r, k) / scale);
    }
    return all;
  }

  void improve(NoiseModel& model, std::size_t room, const RunControl& control) const {
    const Folds folds(sizes_, options_.seed, false, tuning::noise_folds);
    const CrossValidation validation(sizes_, folds, options_);
    const bool compact = room < std::numeric_limits<std::size_t>::max();
    std::array<Trial, 2> trials{validation.trial_of(candidate(false, compact)),
                                validation.trial_of(candidate(true, compact))};
    validation.extend({trials.data(), trials.data() + 1}, folds.count(), control.part(0.9, 0.8));

    const std::size_t outputs = sizes_.outputs();
    const NoiseModel constant = model;
    double best_gain = 0;
    for (Trial& trial : trials) {
      if (trial.has_failed() || trial.folds.size() < folds.count()) {
        continue;
      }
      const OutOfFold& held_out = trial.held_out;
      const auto rows = held_out.rows();
      NoiseModel trying = constant;
      std::vector<double> scales = constant.held_out;
      for (std::size_t i = 0; i < rows.size() * outputs; ++i) {
        double& scale = scales[rows[i / outputs] * outputs + i % outputs];
        scale = tuning::noise_floor * scale + held_out.predictions()[i];
      }
      std::vector<double> used(outputs);
      double gain = 0;
      for (std::size_t k = 0; k < outputs; ++k) {
        const std::vector<double> before = losses(rows, constant.held_out, k);
        const std::vector<double> after = losses(rows, scales, k);
        if (constant.constants[k] > 0 &&
            held_out.excess(before, after) > tuning::convincing_noise) {
          used[k] = 1;
          trying.constants[k] *= tuning::noise_floor;
          for (std::size_t r = 0; r < sizes_.rows; ++r) {
            trying.held_out[r * outputs + k] = scales[r * outputs + k];
          }
          gain += held_out.moments(before).mean() - held_out.moments(after).mean();
        }
      }
      if (gain > best_gain && add_networks(validation, trial, used, room, control, trying)) {
        best_gain = gain;
        model = std::move(trying);
      }
    }
  }

  /// The folds' networks or, to save room, one on all rows. False if even that is too large.
  static bool add_networks(const CrossValidation& validation, Trial& trial,
                           const std::vector<double>& used, std::size_t room,
                           const RunControl& control, NoiseModel& model) {
    const std::vector<Trained> networks = room < std::numeric_limits<std::size_t>::max()
                                              ? validation.retrain(trial, 1, control.part(0))
                                              : trial.folds;
    for (const Trained& trained : networks) {
      Member& member = model.networks.emplace_back(trained.members.front());
      for (std::size_t k = 0; k < used.size(); ++k) {
        member.shares[k] = used[k] / static_cast<double>(networks.size());
      }
    }
    return !networks.empty() && model.networks.front().parameter_count() <= room;
  }

  const DatasetView& sizes_;
  const FitOptions& options_;
  NetworkFactory make_;
  std::vector<Moments> means_;
};

}  // namespace bpnn::detail
