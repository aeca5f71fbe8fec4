#pragma once

#include <bpnn/core/threads.hpp>
#include <bpnn/data/folds.hpp>
#include <bpnn/fit/options.hpp>
#include <bpnn/fit/task/correction.hpp>
#include <bpnn/fit/validation/candidate.hpp>
#include <mutex>

namespace bpnn::detail {

/// A candidate, and how it has done on the folds so far.
struct Trial {
  Candidate candidate;
  std::vector<Trained> folds{};
  Correction correction{};
  std::vector<double> predictions{};  // corrected, for the rows of those folds in turn
  bool diverged = false;
  double seconds = 0;  // that one fold takes
};

/// Reports the progress of one part of a fit, which runs from the share `from` to the share `to`.
struct ProgressRange {
  const std::function<void(double)>& callback;
  double from = 0;
  double to = 1;

  void operator()(double share) const {
    if (callback) {
      callback(std::lerp(from, to, share));
    }
  }
  ProgressRange part(double first, double last) const {
    return {callback, std::lerp(from, to, first), std::lerp(from, to, last)};
  }
};

/// Trains candidates on folds, in parallel. It knows nothing of how they train. A network's seed
/// depends on its candidate's name and its fold alone, so the threads change nothing.
class CrossValidation {
 public:
  CrossValidation(const DatasetView& data, const Folds& folds, const FitOptions& options)
      : data_(data), folds_(folds), options_(options) {}

  const DatasetView& data() const { return data_; }
  const Folds& folds() const { return folds_; }
  std::size_t threads() const { return thread_count(options_.threads); }

  /// Brings the trials up to `end` folds. Unless `seconds` is 0, they share that time by their
  /// cost.
  void extend(const std::vector<Trial*>& trials, std::size_t end, double seconds,
              const ProgressRange& progress) const {
    std::vector<Job> jobs;
    for (Trial* trial : trials) {
      for (std::size_t fold = trial->folds.size(); fold < end; ++fold) {
        jobs.push_back({trial, fold});
      }
    }
    std::vector<Trained> results = run(jobs, seconds, progress);
    for (std::size_t j = 0; j < jobs.size(); ++j) {
      jobs[j].trial->diverged = jobs[j].trial->diverged || results[j].diverged;
      jobs[j].trial->folds.push_back(std::move(results[j]));
    }
    for (Trial* trial : trials) {
      if (!trial->diverged) {
        trial->predictions.clear();
        for (const Trained& fold : trial->folds) {
          trial->predictions.insert(trial->predictions.end(), fold.predictions.begin(),
                                    fold.predictions.end());
        }
        trial->correction = {trial->candidate.log_outputs, data_, folds_.rows_in(0, end),
                             trial->predictions};
      }
    }
  }

  /// Trains `count` networks of the trial's candidate on all rows.
  std::vector<Trained> retrain(Trial& trial, std::size_t count, double seconds,
                               const ProgressRange& progress) const {
    std::vector<Job> jobs;
    for (std::size_t n = 0; n < count; ++n) {
      jobs.push_back({&trial, folds_.count() + n});
    }
    return run(jobs, seconds, progress);
  }

 private:
  struct Job {
    Trial* trial;
    std::size_t fold;  // past the last, it stands for a final network
  };

  /// The dearest jobs start first, so that the threads finish together.
  std::vector<Trained> run(const std::vector<Job>& jobs, double seconds,
                           const ProgressRange& progress) const {
    const Stopwatch clock(seconds);
    std::vector<double> keys;
    double total = 0;
    for (const Job& job : jobs) {
      keys.push_back(-job.trial->candidate.cost);
      total += job.trial->candidate.cost;
    }
    Indices order = ranking(keys);
    if (clock.is_limited()) {  // but then the cheap ones do, to pass on the time that they spare
      std::reverse(order.begin(), order.end());
    }
    std::vector<Trained> results(jobs.size());
    std::mutex mutex;
    double waiting = total;
    double done = 0;
    run_jobs(jobs.size(), threads(), [&](std::size_t turn) {
      const Job& job = jobs[order[turn]];
      const double cost = job.trial->candidate.cost;
      std::unique_lock lock(mutex);
      const double share =
          std::min(1.0, static_cast<double>(threads()) * cost / std::max(waiting, cost));
      waiting -= cost;
      lock.unlock();
      const Stopwatch own;
      results[order[turn]] = train(job, share * clock.seconds_left());
      lock.lock();
      job.trial->seconds = own.seconds();
      progress(std::min(1.0, (done += cost) / total));
    });
    return results;
  }

  Trained train(const Job& job, double seconds) const {
    const bool is_final = job.fold >= folds_.count();
    std::uint64_t seed = Random(options_.seed, job.fold).bits();
    for (const char letter : job.trial->candidate.name) {
      seed = Random(seed, static_cast<unsigned char>(letter)).bits();
    }
    const Indices training = is_final ? folds_.shuffled_rows() : folds_.rows_outside(job.fold);
    const auto held_out = is_final ? folds_.rows_in(0, 0) : folds_.rows_in(job.fold, job.fold + 1);
    Trained trained =
        job.trial->candidate.train({data_, training, held_out, folds_.clusters(), job.fold, seed,
                                    is_final ? median_steps(*job.trial) : 0, seconds});
    if (!trained.diverged && trained.predictions.empty()) {
      trained.predictions = predict_rows({&trained.member, 1}, data_, held_out);
    }
    trained.diverged = trained.diverged || !all_finite<double>(trained.predictions);
    return trained;
  }

  static std::size_t median_steps(const Trial& trial) {
    Indices steps;
    for (const Trained& fold : trial.folds) {
      steps.push_back(fold.steps);
    }
    std::sort(steps.begin(), steps.end());
    return steps[steps.size() / 2];
  }

  const DatasetView& data_;
  const Folds& folds_;
  const FitOptions& options_;
};

}  // namespace bpnn::detail
