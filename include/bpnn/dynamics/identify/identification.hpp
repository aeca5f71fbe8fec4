#pragma once

#include <bpnn/data/phrases.hpp>
#include <bpnn/dynamics/identify/drift.hpp>
#include <bpnn/dynamics/identify/findings.hpp>
#include <bpnn/dynamics/identify/integrators.hpp>
#include <bpnn/dynamics/identify/run_errors.hpp>
#include <bpnn/dynamics/identify/search.hpp>
#include <bpnn/dynamics/identify/stability.hpp>
#include <bpnn/dynamics/summary.hpp>
#include <bpnn/inspect/figures.hpp>

namespace bpnn::detail {

/// One fit of a log: it finds the dead times, cross-validates the candidates, keeps the
/// stable networks of the best, and measures the errors and the intervals.
class Identification {
 public:
  Identification(Log log, const DynamicsOptions& options, RunControl control)
      : log_(std::move(log)), options_(options), control_(std::move(control)) {
    check_options(log_, options);
  }

  struct Result {
    DynamicsFit fit;
    std::vector<Spike> glitches;  // among the `spikes`
  };

  Result run(const std::vector<Spike>& spikes = {}) {
    const DeadTimes dead_times = dead_times_of(log_, options_, control_.part(0.05, 0.2));
    for (std::size_t i = 0; i < log_.inputs(); ++i) {
      summary_.dead_times.push_back(
          std::ranges::min(dead_times, {}, [&](const Indices& all) { return all[i]; })[i]);
    }
    const std::vector<Structure> structures = list_structures(log_, dead_times, options_);
    const Blocks blocks(log_, start_rows(structures), options_.seed);

    limit_horizon(structures);
    DynamicSearch search(blocks, structures, summary_.horizon.value_or(whole_record), options_);
    search.run(control_.part(0.85, 0.9));

    DynamicParts parts = log_.parts;
    const FoldNetworks networks = choose_networks(search, parts.networks);
    FoldNetworks linear;
    for (const DynamicNetwork& network : search.trials()[search.ranked(true).front()].networks) {
      linear.push_back({network});
    }
    const Observer observer = best_observer(blocks, networks);
    const RunCalibration calibration(blocks, networks, observer.gain);
    parts.gain = observer.gain;
    parts.errors = calibration.errors();
    summary_.coverage = calibration.coverage(networks.size());

    const OutOfFold free_run = blocks.held_out(networks, summary_.horizon.value_or(whole_record));
    report(&Errors::free_run, free_run);
    report(&Errors::linear_free_run,
           blocks.held_out(linear, summary_.horizon.value_or(whole_record)));
    report(&Errors::one_step, observer.one_step);
    report(&Errors::linear_one_step, best_observer(blocks, linear).one_step);
    if (!summary_.horizon) {
      allow_for_drift(drift_errors(blocks, free_run, search.best_structure().values, options_,
                                   control_.part(0.05)),
                      parts);
    }
    summary_.error = overall(summary_.outputs);
    summary_.rows = log_.rows();
    summary_.held_out_rows = free_run.size();
    summary_.cut_short = control_.was_cut_short();
    add_notices(parts, free_run, calibration.effective_rows());
    return {{DynamicModel(std::move(parts)), std::move(summary_)},
            glitches_among(spikes, free_run)};
  }

 private:
  using Errors = DynamicsSummary::Errors;

  /// Limits the runs if nothing pulls them back to the measured outputs.
  void limit_horizon(const std::vector<Structure>& structures) {
    if (log_.inputs() == 0) {
      summary_.horizon =
          predictable_steps(log_, structures.back().values, options_.seed, control_.part(0, 0.2));
      return;
    }
    log_.integrators =
        find_integrators(log_, structures.front().values, options_.seed, control_.part(0, 0.2));
    if (!log_.integrators.empty()) {
      summary_.horizon = tuning::integrator_horizon;
    }
  }

  /// Adds the stable networks of the chosen trials to the `model`, and returns them fold by fold. A
  /// fold that has none is judged by an unstable one, so that no hard block goes uncounted.
  FoldNetworks choose_networks(const DynamicSearch& search, std::vector<DynamicNetwork>& model) {
    for (const DynamicTrial& trial : search.trials()) {
      if (!trial.networks.empty()) {
        summary_.candidates.push_back({trial.description, overall(raw_errors(trial.held_out))});
      }
    }
    const Indices chosen = search.chosen();
    std::vector<DynamicNetwork> all;
    for (const std::size_t t : chosen) {
      all.insert(all.end(), search.trials()[t].networks.begin(), search.trials()[t].networks.end());
    }
    const std::vector<bool> unstable = find_unstable(log_, all, options_.seed);
    const std::size_t folds = all.size() / chosen.size();
    FoldNetworks by_fold(folds);
    for (std::size_t n = 0; n < all.size(); ++n) {
      if (!unstable[n]) {
        model.push_back(all[n]);
        by_fold[n % folds].push_back(all[n]);
        ++summary_.candidates[chosen[n / folds]].networks;
      }
    }
    for (std::size_t fold = 0; fold < folds; ++fold) {
      if (by_fold[fold].empty()) {
        by_fold[fold].push_back(all[fold]);
      }
    }
    if (model.size() < all.size()) {
      summary_.notices.push_back(
          text("Left out ", all.size() - model.size(), " of ", all.size(),
               " networks for being unstable on other inputs, or just beyond the log's range."));
    }
    return by_fold;
  }

  std::vector<double> raw_errors(const OutOfFold& held_out) const {
    std::vector<double> errors;
    for (const TargetErrors& target : held_out.evaluation().targets) {
      errors.push_back(target.rmse * log_.parts.scaling.scale[log_.inputs() + errors.size()]);
    }
    return errors;
  }

  static double overall(const std::vector<double>& errors) {
    Moments moments;
    for (const double error : errors) {
      moments.add(error);
    }
    return moments.root_mean_square();
  }

  static Errors overall(const std::vector<Errors>& outputs) {
    Errors all;
    for (const auto kind : {&Errors::free_run, &Errors::linear_free_run, &Errors::one_step,
                            &Errors::linear_one_step}) {
      std::vector<double> errors(outputs.size());
      std::ranges::transform(outputs, errors.begin(), kind);
      all.*kind = overall(errors);
    }
    return all;
  }

  void report(double Errors::*kind, const OutOfFold& held_out) {
    const std::vector<double> errors = raw_errors(held_out);
    summary_.outputs.resize(errors.size());
    for (std::size_t k = 0; k < errors.size(); ++k) {
      summary_.outputs[k].*kind = errors[k];
    }
  }

  /// Raises the errors of long runs to those that a drift would give.
  void allow_for_drift(const std::vector<double>& drifts, DynamicParts& parts) {
    for (std::size_t k = 0; k < drifts.size(); ++k) {
      const double drift = drifts[k] * log_.parts.scaling.scale[log_.inputs() + k];
      if (drift == 0) {
        continue;
      }
      Errors& errors = summary_.outputs[k];
      summary_.notices.push_back(text(
          "The error of output ", k, " in a free run is raised from ", rounded(errors.free_run),
          " to ", rounded(drift),
          ". Part of it changes only slowly, and held-out blocks understate such a part. The log ",
          control_.was_cut_short() ? "or the time budget " : "",
          "may be too short for this system, a slow input may be lacking, or a sensor may drift."));
      // A linear model would miss the drift too, so its squared error grows by as much.
      errors.linear_free_run = std::hypot(
          errors.linear_free_run, drift * std::sqrt(1 - std::pow(errors.free_run / drift, 2)));
      errors.free_run = drift;
      std::vector<double>& sizes = parts.errors[k].sizes;
      for (std::size_t step = 0; step < sizes.size(); ++step) {  // as a random walk grows
        const double share = static_cast<double>(step) / static_cast<double>(sizes.size() - 1);
        sizes[step] = std::max(sizes[step], tuning::drift_doubt * drift * std::sqrt(share));
      }
    }
  }

  void add_notices(const DynamicParts& parts, const OutOfFold& free_run, double effective_rows) {
    std::vector<std::string>& notices = summary_.notices;
    for (const TargetErrors& target : free_run.evaluation().targets) {
      if (log_.inputs() > 0 && target.r_squared < 0.5) {
        notices.push_back(
            text("The inputs explain little of ", target.name, ": ",
                 std::round(100 * std::max(target.r_squared, 0.0)),
                 "% of its variance in a free run. An input may be lacking, or move too little."));
      }
    }
    for (std::size_t i = 0; i < log_.inputs(); ++i) {
      if (parts.scaling.scale[i] == 0) {
        notices.push_back(text("Input ", i, " never changes in the log, so the model ignores it."));
      } else if (mirrors_a_controller(parts, i)) {
        notices.push_back(text(
            "An output follows input ", i,
            " at once, and then falls back or turns round. If a controller set "
            "that input from the output, the model has learned the controller and not the plant. "
            "Then log again while you move the set point, and give `dead_times` of at least 1."));
      }
    }
    if (effective_rows < tuning::few_independent_rows ||
        free_run.size() < tuning::comparison_rows) {
      notices.push_back(text("The log is too short for a sure result: it amounts to about ",
                             std::round(effective_rows),
                             " independent rows. The errors are rough estimates, and a longer log "
                             "would give a better model."));
    }
    if (summary_.cut_short) {
      notices.emplace_back("The time budget cut the training short.");
    }
  }

  Log log_;
  const DynamicsOptions& options_;
  RunControl control_;
  DynamicsSummary summary_;
};

/// The whole of `fit_dynamics`. One glitch can spoil every network, so after finding any it fits
/// again without them.
inline DynamicsFit identify(std::vector<GivenRecord> records, const DynamicsOptions& options) {
  const RunControl control(FitOptions{.time_budget = options.time_budget,
                                      .progress = options.progress,
                                      .should_stop = options.should_stop});
  const Log log = log_of(records);
  const std::vector<Spike> spikes = find_spikes(log);
  const double share = spikes.empty() ? 1 : 0.5;  // so that a second fit has as much time
  auto [fit, glitches] = Identification(log, options, control.part(share, share)).run(spikes);
  std::vector<std::string> places;
  for (const auto [row, output, height] : glitches) {
    const auto n =
        static_cast<std::size_t>(std::ranges::upper_bound(log.starts, row) - log.starts.begin()) -
        1;
    double& value = records[n].y.values[(row - log.starts[n]) * log.outputs() + output];
    places.push_back(text(value, " in row ", row - log.starts[n],
                          records.size() > 1 ? text(" of record ", n) : ""));
    value = std::numeric_limits<double>::quiet_NaN();
  }
  if (!places.empty()) {
    fit = Identification(log_of(records), options, control.part(0.5)).run().fit;
    fit.summary.notices.push_back(
        "Took as missing what lies far from its neighbours, the usual range and the model: " +
        first_few(places) + " (counting from 0).");
  }
  control.finish();
  return std::move(fit);
}

}  // namespace bpnn::detail
