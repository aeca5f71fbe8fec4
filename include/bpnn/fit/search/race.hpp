#pragma once

#include <bpnn/fit/search/log_scale.hpp>
#include <bpnn/fit/search/look.hpp>
#include <bpnn/fit/search/stacking.hpp>
#include <bpnn/fit/validation/cross_validation.hpp>
#include <deque>

namespace bpnn::detail {

/// Cross-validates candidates a few folds at a time, and after each round drops those that
/// `Stacking` does (racing; Maron and Moore, 1994). Unless there is a time limit, only held-out
/// errors decide what runs. The first candidate is the baseline, which is measured on every fold
/// that runs.
class Race {
 public:
  /// The model may have this many `networks`.
  Race(const CrossValidation& validation, std::vector<Candidate> candidates, std::size_t networks)
      : validation_(validation), task_(Task::of(validation.data())), networks_(networks) {
    for (Candidate& candidate : candidates) {
      if (candidate.look.rows > 0) {
        waiting_.push_back(std::move(candidate));
      } else {
        enter(std::move(candidate));
      }
    }
  }

  /// Runs up to `most_folds`, or as many as there is time for.
  void run(std::size_t most_folds, const RunControl& control) {
    last_ = most_folds;
    advance(std::min(first_round(), last_), control.part(0.3, tuning::first_round_time));
    std::erase_if(waiting_, [&](const Candidate& one) { return !suits_scale(one); });
    enter_late(promising(waiting_, trials_[leader_].held_out.first(done_), task_, validation_,
                         control.part(0, 0.2)),
               control);
    enter_late(std::exchange(trials_[leader_].candidate.refinements, {}), control);
    const auto folds_left = static_cast<double>(last_ - done_);
    while (done_ < folds_wanted()) {
      std::size_t end = 3 * done_ > last_ ? last_ : 2 * done_;
      while (end > done_ && !has_time(control, end - done_)) {
        --end;
      }
      if (end == done_) {
        break;
      }
      advance(end, control.part(0.6 * static_cast<double>(end - done_) / folds_left));
    }
    last_ = done_;
    stack(networks_);
  }

  std::size_t folds_done() const { return done_; }
  std::deque<Trial>& trials() { return trials_; }
  /// Of each trial in the blend.
  const std::vector<double>& shares() const { return shares_; }
  /// By which the trials are judged.
  const Task& task() const { return task_; }

 private:
  const Folds& folds() const { return validation_.folds(); }

  bool suits_scale(const Candidate& candidate) const {
    return task_.log_outputs().empty() || !candidate.task.log_outputs().empty();
  }

  void enter(Candidate candidate) {
    if (candidate.prior > 0 && suits_scale(candidate)) {
      contenders_.push_back(trials_.size());
    }
    trials_.push_back(validation_.trial_of(std::move(candidate)));
  }

  void enter_late(std::vector<Candidate> candidates, const RunControl& control) {
    if (!candidates.empty() && has_time(control, 2 * done_)) {
      for (Candidate& candidate : candidates) {
        enter(std::move(candidate));
      }
      advance(done_, control.part(0.1, tuning::first_round_time));
    }
  }

  /// Enough folds for a first comparison, and at least two, which keep two cores busy.
  std::size_t first_round() const {
    const std::size_t rows = folds().shuffled_rows().size();
    const std::size_t count = rows < 50 ? folds().count() : rows < 150 ? 5 : rows < 400 ? 3 : 2;
    return std::max(count, folds().count_to_hold(0, tuning::first_round_clusters));
  }

  std::size_t folds_wanted() const {
    std::size_t wanted = folds().count_to_hold(0);
    for (const std::size_t c : contenders_) {
      wanted = std::max(wanted, shares_[c] > 0 ? trials_[c].candidate.enough_folds : 0);
    }
    return std::min(wanted, last_);
  }

  std::vector<Trial*> running() {
    std::vector<Trial*> list;
    for (std::size_t c = 0; c < trials_.size(); ++c) {
      const Candidate& candidate = trials_[c].candidate;
      const bool compared = c == 0 || (candidate.prior == 0 && done_ < candidate.enough_folds);
      if (!trials_[c].has_failed() && (compared || std::ranges::count(contenders_, c) > 0)) {
        list.push_back(&trials_[c]);
      }
    }
    return list;
  }

  bool has_time(const RunControl& control, std::size_t more_folds) {
    double sum = 0;
    double longest = 0;
    for (const Trial* trial : running()) {
      sum += trial->seconds * static_cast<double>(more_folds);
      longest = std::max(longest, trial->seconds);
    }
    return control.affords(std::max(longest, sum / static_cast<double>(validation_.threads())));
  }

  void advance(std::size_t end, const RunControl& control) {
    const auto has_failed = [&](std::size_t c) { return trials_[c].has_failed(); };
    validation_.extend(running(), end, control);
    std::erase_if(contenders_, has_failed);
    if (contenders_.empty()) {
      recall_others();
      advance(end, control);
      return;
    }
    // Time may have run out before some of the folds began.
    const auto folds_of = [&](std::size_t c) { return trials_[c].folds.size(); };
    std::erase_if(contenders_, [&](std::size_t c) { return folds_of(c) < done_; });
    done_ = folds_of(std::ranges::min(contenders_, {}, folds_of));
    choose_scale();
    if (done_ < last_) {
      keep_best_of_families();
    }
    stack(trials_.size());
  }

  /// If the leaders fail late, those that they had beaten come back.
  void recall_others() {
    task_ = Task::of(validation_.data());
    Failure failure = Failure::none;
    for (std::size_t c = 0; c < trials_.size(); ++c) {
      if (trials_[c].candidate.prior > 0) {
        contenders_.insert(contenders_.end(), trials_[c].has_failed() ? 0 : 1, c);
        failure = std::max(failure, trials_[c].failure);
      }
    }
    if (contenders_.empty() && failure == Failure::no_complete_row) {
      reject(
          "fit: linear models and solvers need rows that have all the targets; leave out `method` "
          "and `networks`, or fit each target by itself");
    }
    if (contenders_.empty()) {
      throw std::runtime_error(
          "bpnn: fit: training diverged for every candidate; try the default activation, layers "
          "and method");
    }
    done_ = 0;
  }

  /// The contenders, from the least error by itself to the greatest.
  Indices ranked() const {
    std::vector<Stacking::Entrant> entrants;
    for (const std::size_t c : contenders_) {
      entrants.push_back({trials_[c].held_out.first(done_), 1});
    }
    return gathered(contenders_.data(), 1, ranking(Stacking(entrants, task_).errors()));
  }

  void keep_best_of_families() {
    std::vector<Family> seen;
    for (const std::size_t c : ranked()) {
      const Family family = trials_[c].candidate.family;
      if (family != Family::none && std::ranges::count(seen, family) > 0) {
        std::erase(contenders_, c);
      }
      seen.push_back(family);
    }
  }

  /// Once the log scale is the better, only its candidates go on.
  void choose_scale() {
    const auto is_raw = [&](std::size_t c) {
      return trials_[c].candidate.task.log_outputs().empty();
    };
    const Indices order = ranked();
    const auto best_raw = std::ranges::find_if(order, is_raw);
    const auto best_log = std::ranges::find_if_not(order, is_raw);
    if (best_raw == order.end() || best_log == order.end()) {
      return;
    }
    const Task& relative = trials_[*best_log].candidate.task;
    if (prefers_log_scale(trials_[*best_log].held_out.first(done_),
                          trials_[*best_raw].held_out.first(done_), relative.log_outputs())) {
      task_ = relative;
      std::erase_if(contenders_, is_raw);
    }
  }

  /// The part of a trial's squared error that averaging removes (Krogh and Vedelsby, 1995).
  double variance_between_networks(const Trial& trial, const OutOfFold& held_out) const {
    const DatasetView& data = validation_.data();
    const std::vector<double> units = held_out.units(task_);
    Moments variance;
    for (std::size_t fold = 1; fold < done_ && networks_ > 1 && trial.candidate.final_networks != 1;
         ++fold) {
      for (std::size_t at = 0; const std::size_t row : validation_.probe_rows()) {
        double squares = 0;
        for (std::size_t k = 0; k < units.size(); ++k, ++at) {
          squares += std::pow(
              task_.residual(data.fitted[k], trial.probes[fold][at], trial.probes[fold - 1][at]) /
                  units[k],
              2);
        }
        variance.add(squares / 2, data.weight(row));
      }
    }
    return variance.mean();
  }

  /// The more folds are left, the higher is a contender's price for the work that it has yet to do,
  /// and the more it gets the benefit of the doubt against the leader: a standard error, or more if
  /// its prior is high.
  Stacking stacking() const {
    double dearest = 0;
    for (const std::size_t c : contenders_) {
      dearest = std::max(dearest, trials_[c].candidate.cost);
    }
    const double left = 1 - static_cast<double>(done_) / static_cast<double>(last_);
    const std::vector<double> leading = trials_[leader_].held_out.first(done_).losses(task_);
    std::vector<Stacking::Entrant> entrants;
    for (const std::size_t c : contenders_) {
      const Trial& trial = trials_[c];
      OutOfFold held_out = trial.held_out.first(done_);
      const std::vector<double> losses = held_out.losses(task_);
      const auto credit = [loss = held_out.moments(losses).mean()](double part) {
        return part / loss > 0 ? std::min(part / loss, tuning::most_credit) : 0;
      };
      const double stake = c == 0 ? 0 : left;  // the baseline runs anyway
      const double price =
          tuning::network_price + tuning::work_price * stake * trial.candidate.cost / dearest;
      const double averaging = credit(variance_between_networks(trial, held_out));
      const double doubt = credit(std::sqrt(stake) * trial.candidate.prior / tuning::usual_prior *
                                  held_out.difference(losses, leading).standard_error);
      entrants.push_back({std::move(held_out), trial.candidate.prior, price, averaging, doubt});
    }
    return {entrants, task_};
  }

  /// Keeps at `most` this many contenders.
  void stack(std::size_t most) {
    leader_ = ranked().front();
    const std::vector<double> shares = stacking().shares(most);
    shares_.assign(trials_.size(), 0);
    for (std::size_t i = 0; i < shares.size(); ++i) {
      shares_[contenders_[i]] = shares[i];
    }
    // The baseline runs anyway, so it may as well stay in the race.
    std::erase_if(contenders_,
                  [&](std::size_t c) { return shares_[c] == 0 && c != leader_ && c > 0; });
  }

  const CrossValidation& validation_;
  Task task_;
  std::size_t networks_;
  std::deque<Trial> trials_;
  std::vector<Candidate> waiting_;  // for a look
  Indices contenders_;
  std::vector<double> shares_;
  std::size_t leader_ = 0;  // which has the least error by itself
  std::size_t done_ = 0;
  std::size_t last_ = 0;  // the folds that may run
};

}  // namespace bpnn::detail
