#pragma once

#include <bpnn/dynamics/identify/blocks.hpp>
#include <bpnn/dynamics/identify/structures.hpp>

namespace bpnn::detail {

/// One kind of network, and how it has done on the folds so far.
struct DynamicTrial {
  std::string description;
  OutOfFold held_out;
  std::vector<DynamicNetwork> networks{};  // of each fold

  /// The mean of the folds' errors. One network that runs away counts for less in it than in an
  /// RMSE, as it does in the model.
  double score() const {
    const std::vector<double> losses = held_out.losses({});
    Moments errors;
    for (std::size_t fold = 0; fold < held_out.folds(); ++fold) {
      Moments own;
      for (std::size_t i = held_out.start_of(fold); i < held_out.start_of(fold + 1); ++i) {
        own.add(losses[i]);
      }
      errors.add(std::sqrt(own.mean()));
    }
    return errors.mean();
  }
};

/// Cross-validates each structure, as a linear model and with units under each penalty. Structures
/// that are far behind after the first folds go no further. One that reads only inputs comes last,
/// and is tried only if the others do poorly.
class DynamicSearch {
 public:
  DynamicSearch(const Blocks& blocks, const std::vector<Structure>& structures, std::size_t horizon,
                const DynamicsOptions& options)
      : blocks_(blocks), structures_(structures), horizon_(horizon), options_(options) {
    for (const Structure& structure : structures) {
      const std::string lags = text(
          "output lags ", structure.counts.outputs,
          blocks.log().inputs() > 0 ? text(", input lags ", structure.counts.inputs) : "", ", ");
      trials_.push_back({lags + "linear", blocks.no_evidence()});
      for (const TrainingStage& stage : stages_for(blocks.log())) {
        if (stage.horizon == whole_record) {
          trials_.push_back({text(lags, units_for(blocks.log().outputs()), " tanh units, penalty ",
                                  stage.penalty),
                             blocks.no_evidence()});
        }
      }
    }
    kinds_ = trials_.size() / structures.size();
  }

  void run(const RunControl& control) {
    const std::size_t folds = blocks_.folds().count();
    const std::size_t first_folds = blocks_.folds().count_to_hold(500, 3);
    Indices going = first_indices(structures_.size());
    const bool has_reserve = structures_.back().counts.outputs < structures_.front().counts.outputs;
    going.resize(going.size() - (has_reserve ? 1 : 0));
    extend(going, 0, first_folds, control.part(0.5, first_folds < folds ? 0.6 : 0.8));
    if (has_reserve &&
        std::pow(least_score(false), 2) >
            tuning::unexplained_share * static_cast<double>(blocks_.log().outputs())) {
      going.push_back(going.size());
      extend({going.back()}, 0, first_folds, control.part(0.1, 0.5));
    }
    const double limit = tuning::hopeless_error * least_score(false);
    // The baseline's structure goes on too, so that it is measured on the same rows.
    const std::size_t baseline = ranked(true).front() / kinds_;
    std::erase_if(going, [&](std::size_t s) {
      return s != baseline &&
             std::ranges::all_of(std::span(trials_).subspan(s * kinds_, kinds_),
                                 [&](const DynamicTrial& trial) { return trial.score() > limit; });
    });
    extend(going, first_folds, folds, control.part(0.4));
  }

  const std::vector<DynamicTrial>& trials() const { return trials_; }

  const Structure& best_structure() const { return structures_[chosen().front() / kinds_]; }

  /// The trials that ran the most folds, from the least error to the greatest.
  Indices ranked(bool only_linear) const {
    std::size_t folds = 0;
    std::vector<double> errors;
    for (const DynamicTrial& trial : trials_) {
      folds = std::max(folds, trial.held_out.folds());
      errors.push_back(trial.score());
    }
    Indices order = ranking(errors);
    std::erase_if(order, [&](std::size_t t) {
      return trials_[t].held_out.folds() < folds || (only_linear && t % kinds_ != 0);
    });
    return order;
  }

  /// Those that make the model: the best, and those that the rows cannot tell from it. They are
  /// linear unless units are better.
  Indices chosen() const {
    Indices kept = ranked(least_score(true) <= tuning::linear_error * least_score(false));
    const OutOfFold& best = trials_[kept.front()].held_out;
    const double limit = tuning::kept_error * trials_[kept.front()].score();
    std::erase_if(kept, [&](std::size_t t) {
      return trials_[t].score() > limit || best.excess(trials_[t].held_out.losses({}),
                                                       best.losses({})) > tuning::clear_difference;
    });
    kept.resize(std::min(kept.size(), tuning::kept_candidates));
    return kept;
  }

 private:
  double least_score(bool only_linear) const {
    return trials_[ranked(only_linear).front()].score();
  }

  void extend(const Indices& going, std::size_t first, std::size_t end, const RunControl& control) {
    const std::size_t folds = end - first;
    const std::size_t jobs = going.size() * folds;
    const std::size_t threads = thread_count(options_.threads);
    std::vector<std::vector<DynamicNetwork>> networks(jobs);
    std::vector<std::vector<double>> predictions(jobs * kinds_);
    // The largest begin first, so that the threads finish together.
    run_jobs(jobs, threads, [&](std::size_t turn) {
      const std::size_t job = jobs - 1 - turn;
      const std::size_t fold = first + job % folds;
      const Structure& structure = structures_[going[job / folds]];
      networks[job] = train_networks(
          blocks_.log().without(blocks_.rows_of(fold)), structure.values, horizon_,
          Random(options_.seed, fold).bits(),
          control.part(1 / static_cast<double>(jobs),
                       std::min(1.0, static_cast<double>(threads) / static_cast<double>(job + 1))));
      for (std::size_t kind = 0; kind < kinds_; ++kind) {
        predictions[job * kinds_ + kind] =
            blocks_.predict({networks[job][kind]}, blocks_.rows_of(fold), horizon_);
      }
    });
    for (std::size_t at = 0; at < predictions.size(); ++at) {
      DynamicTrial& trial = trials_[going[at / kinds_ / folds] * kinds_ + at % kinds_];
      trial.networks.push_back(std::move(networks[at / kinds_][at % kinds_]));
      trial.held_out.add_fold(predictions[at]);
    }
  }

  const Blocks& blocks_;
  const std::vector<Structure>& structures_;
  std::size_t horizon_;
  const DynamicsOptions& options_;
  /// For each structure the linear one, and then those with units.
  std::vector<DynamicTrial> trials_;
  std::size_t kinds_ = 0;  // of trial for each structure
};

}  // namespace bpnn::detail
