#pragma once

#include <bpnn/core/threads.hpp>
#include <bpnn/fit/task/correction.hpp>
#include <bpnn/fit/validation/candidate.hpp>
#include <bpnn/fit/validation/out_of_fold.hpp>
#include <mutex>

namespace bpnn::detail {

/// A candidate, and how it has done on the folds so far.
struct Trial {
  Candidate candidate;
  OutOfFold held_out;  // with the `correction`
  std::vector<Trained> folds{};
  /// For each fold, its predictions for the same few rows, which show how much the networks differ.
  std::vector<std::vector<double>> probes{};
  Correction correction{};
  Failure failure = Failure::none;
  std::size_t most_rows = std::numeric_limits<std::size_t>::max();  // to train on
  double seconds = 0;                                               // that one fold takes

  bool has_failed() const { return failure != Failure::none; }

  std::size_t median_steps() const {
    std::vector<double> steps;
    for (const Trained& fold : folds) {
      steps.push_back(static_cast<double>(fold.steps));
    }
    std::sort(steps.begin(), steps.end());
    return steps.empty() ? 0 : static_cast<std::size_t>(quantile(steps, 0.5));
  }
};

/// Trains candidates on folds, in parallel. It knows nothing of how they train. A network's seed
/// depends on its fold alone, so the threads change nothing.
class CrossValidation {
 public:
  CrossValidation(const DatasetView& data, const Folds& folds, const FitOptions& options)
      : data_(data), folds_(folds), options_(options) {}

  const DatasetView& data() const { return data_; }
  const Folds& folds() const { return folds_; }
  std::size_t threads() const { return thread_count(options_.threads); }

  std::span<const std::size_t> probe_rows() const {
    const Indices& rows = folds_.shuffled_rows();
    return std::span(rows).first(std::min(rows.size(), tuning::probe_rows));
  }

  Trial trial_of(Candidate candidate) const { return {std::move(candidate), {data_, folds_}}; }

  /// Brings the trials up to `end` folds, which share the time by their cost. Once that is spent,
  /// only a trial's first fold is begun.
  void extend(const std::vector<Trial*>& trials, std::size_t end, const RunControl& control) const {
    std::vector<Job> jobs;
    for (Trial* trial : trials) {
      for (std::size_t fold = trial->folds.size(); fold < end; ++fold) {
        jobs.push_back({trial, fold});
      }
    }
    run(jobs, control);
    for (Job& job : jobs) {
      if (Trial& trial = *job.trial; job.result && job.fold == trial.folds.size()) {
        trial.failure = std::max(trial.failure, job.result->failure);
        trial.folds.push_back(std::move(*job.result));
        trial.probes.push_back(std::move(job.probes));
      }
    }
    for (Trial* trial : trials) {
      if (!trial->has_failed() && trial->held_out.folds() < trial->folds.size()) {
        gather_evidence(*trial);
      }
    }
  }

  /// Trains `count` networks of the trial's candidate on all rows, and returns those that ended
  /// well and in time.
  std::vector<Trained> retrain(Trial& trial, std::size_t count, const RunControl& control) const {
    std::vector<Job> jobs;
    for (std::size_t n = 0; n < count; ++n) {
      jobs.push_back({&trial, folds_.count() + n});
    }
    run(jobs, control);
    std::vector<Trained> networks;
    for (Job& job : jobs) {
      if (job.result && job.result->failure == Failure::none && job.was_in_time) {
        networks.push_back(std::move(*job.result));
      }
    }
    return networks;
  }

 private:
  struct Job {
    Trial* trial;
    std::size_t fold;  // past the last, it stands for a final network
    std::optional<Trained> result{};
    std::vector<double> probes{};
    bool was_in_time = false;
  };

  void run(std::vector<Job>& jobs, const RunControl& control) const {
    // The dearest jobs start first, so that the threads finish together. With a deadline it goes
    // fold by fold, and the cheap ones start first, to pass on the time that they spare.
    std::vector<double> keys;
    double total = 0;
    for (const Job& job : jobs) {
      total += job.trial->candidate.cost;
    }
    for (const Job& job : jobs) {
      const double share = job.trial->candidate.cost / total;
      keys.push_back(control.is_limited() ? static_cast<double>(job.fold) + share : -share);
    }
    const Indices order = ranking(keys);
    std::mutex mutex;
    double waiting = total;
    run_jobs(jobs.size(), threads(), [&](std::size_t turn) {
      Job& job = jobs[order[turn]];
      const double cost = job.trial->candidate.cost;
      std::unique_lock lock(mutex);
      const double time_share = static_cast<double>(threads()) * cost / std::max(waiting, cost);
      waiting -= cost;
      lock.unlock();
      if (control.proceed() || job.fold == 0) {
        const RunControl own = control.part(cost / total, std::min(1.0, time_share));
        const double began = own.now();
        train(job, own);
        job.was_in_time = own.proceed(1);
        lock.lock();
        job.trial->seconds = own.now() - began;
      }
    });
  }

  void train(Job& job, const RunControl& control) const {
    const bool is_final = job.fold >= folds_.count();
    Indices training = is_final ? folds_.shuffled_rows() : folds_.rows_outside(job.fold);
    training.resize(std::min(training.size(), job.trial->most_rows));
    const auto held_out = is_final ? folds_.rows_in(0, 0) : folds_.rows_in(job.fold, job.fold + 1);
    Trained& trained = job.result.emplace(job.trial->candidate.train(
        {data_, training, held_out, folds_.clusters().of_rows(), job.fold,
         Random(options_.seed, job.fold).bits(),
         is_final || job.trial->candidate.searches_once ? job.trial->median_steps() : 0, control}));
    if (trained.failure != Failure::none || is_final) {
      return;
    }
    if (trained.predictions.empty()) {
      trained.predictions = predict_rows(trained.members, data_, held_out);
    }
    trained.failure = all_finite<double>(trained.predictions) ? Failure::none : Failure::diverged;
    job.probes = predict_rows(trained.members, data_, probe_rows());
  }

  void gather_evidence(Trial& trial) const {
    OutOfFold& held_out = trial.held_out = {data_, folds_};
    for (const Trained& fold : trial.folds) {
      held_out.add_fold(fold.predictions);
    }
    const Task& task = trial.candidate.task;
    trial.correction = {task, data_, held_out.rows(), held_out.predictions(),
                        held_out.effective_rows(task) / static_cast<double>(held_out.size())};
  }

  const DatasetView& data_;
  const Folds& folds_;
  const FitOptions& options_;
};

}  // namespace bpnn::detail
