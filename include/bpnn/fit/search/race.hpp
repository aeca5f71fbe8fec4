#pragma once

#include <bpnn/fit/search/stacking.hpp>
#include <bpnn/fit/task/residuals.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/fit/validation/cross_validation.hpp>
#include <deque>

namespace bpnn::detail {

/// Cross-validates candidates a few folds at a time, and drops those that are clearly behind
/// (racing; Maron and Moore, 1994). Each target has its own contenders. Unless there is a
/// time limit, only held-out errors decide what runs.
class Race {
 public:
  Race(const CrossValidation& validation, std::vector<Candidate> candidates)
      : validation_(validation), standings_(Residuals::targets(validation.data())) {
    for (std::size_t t = 0; t < standings_.size(); ++t) {
      standings_[t].residuals.emplace(validation.data(), folds().rows_in(0, folds().count()), t);
    }
    for (Candidate& candidate : candidates) {
      enter(std::move(candidate));
    }
  }

  /// Runs up to `most_folds`, or as many as there is time for.
  void run(std::size_t most_folds, const Stopwatch& clock, const ProgressRange& progress) {
    advance(std::min(first_round(), most_folds), tuning::first_round_time * clock.seconds_left(),
            progress.part(0, 0.3));
    if (enter_refinements(clock)) {
      advance(done_, tuning::first_round_time * clock.seconds_left(), progress.part(0.3, 0.4));
    }
    const std::size_t first = done_;
    const auto share_at = [&](std::size_t count) {
      return 0.4 +
             0.6 * static_cast<double>(count - first) / static_cast<double>(most_folds - first);
    };
    while (done_ < most_folds && std::ranges::any_of(running(), [&](const Trial* trial) {
             return done_ < trial->candidate.enough_folds;
           })) {
      std::size_t end = 3 * done_ > most_folds ? most_folds : 2 * done_;
      while (end > done_ && !has_time(clock, end - done_)) {
        --end;
      }
      if (end == done_) {
        break;
      }
      advance(end, clock.seconds_left(), progress.part(share_at(done_), share_at(end)));
    }
  }

  std::size_t folds_done() const { return done_; }
  std::deque<Trial>& trials() { return trials_; }
  /// The trials that are still in the running for a target, best first.
  const Indices& contenders(std::size_t target) const { return standings_[target].contenders; }
  const Residuals& residuals(std::size_t target) const { return *standings_[target].residuals; }

  /// The blend of these trials for one target, as a share for every trial.
  std::vector<double> blend(std::size_t target, const Indices& among, double least_gain) const {
    const Residuals& measure = residuals(target);
    const bool relative = is_relative(target, among);
    std::vector<std::vector<double>> all;
    for (const std::size_t c : among) {
      all.push_back(measure.of(trials_[c].predictions, relative));
    }
    const Blender blender(all);
    std::vector<double> blended = blender.shares(least_gain);
    const auto favourite =
        std::ranges::find_if(among, [&](std::size_t c) { return trials_[c].candidate.favoured; });
    if (favourite != among.end()) {
      std::vector<double> prior(among.size());
      prior[favourite - among.begin()] = 1;
      blended = blender.moved_towards(
          blended, prior,
          chance_gain(measure.losses(trials_[among.front()].predictions, relative)));
    }
    std::vector<double> shares(trials_.size());
    for (std::size_t i = 0; i < among.size(); ++i) {
      shares[among[i]] = blended[i];
    }
    return shares;
  }

 private:
  struct Standings {
    std::optional<Residuals> residuals;
    Indices contenders;
    bool relative = false;  // its errors have proved to be proportional to its size
  };

  /// The share of the error that choosing a blend gains by chance alone: about 1 / n for each free
  /// share. Where a few rows hold most of the loss, n is the effective number of rows (Kish, 1965).
  static double chance_gain(const std::vector<double>& losses) {
    Moments moments;
    for (const double loss : losses) {
      moments.add(loss);
    }
    const double rows = moments.total() * std::pow(moments.mean() / moments.root_mean_square(), 2);
    return std::fmin(tuning::most_chance_gain, tuning::free_shares / rows);
  }

  const Folds& folds() const { return validation_.folds(); }

  bool is_logarithmic(std::size_t trial, std::size_t target) const {
    return std::ranges::count(trials_[trial].candidate.log_outputs,
                              validation_.data().fitted[target]) > 0;
  }

  bool is_relative(std::size_t target, const Indices& among) const {
    return standings_[target].relative &&
           std::ranges::all_of(among, [&](std::size_t c) { return is_logarithmic(c, target); });
  }

  void enter(Candidate candidate) {
    trials_.push_back({std::move(candidate)});
    for (std::size_t t = 0; t < standings_.size() && trials_.back().candidate.usable; ++t) {
      if (!standings_[t].relative || is_logarithmic(trials_.size() - 1, t)) {
        standings_[t].contenders.push_back(trials_.size() - 1);
      }
    }
  }

  bool enter_refinements(const Stopwatch& clock) {
    const std::size_t before = trials_.size();
    for (std::size_t t = 0; t < standings_.size() && has_time(clock, 2 * done_); ++t) {
      for (Candidate& refinement :
           std::exchange(trials_[contenders(t).front()].candidate.refinements, {})) {
        enter(std::move(refinement));
      }
    }
    return trials_.size() > before;
  }

  /// Enough folds for a first comparison.
  std::size_t first_round() const {
    const std::size_t rows = folds().shuffled_rows().size();
    return rows < 50 ? folds().count() : rows < 150 ? 5 : rows < 400 ? 3 : rows < 4000 ? 2 : 1;
  }

  std::vector<Trial*> running() {
    std::vector<Trial*> list;
    for (std::size_t c = 0; c < trials_.size(); ++c) {
      const bool contends = std::ranges::any_of(standings_, [&](const Standings& standings) {
        return std::ranges::count(standings.contenders, c) > 0;
      });
      if (contends || (trials_[c].candidate.reference && !trials_[c].diverged &&
                       folds().rows_in(0, done_).size() < tuning::baseline_rows)) {
        list.push_back(&trials_[c]);
      }
    }
    return list;
  }

  bool has_time(const Stopwatch& clock, std::size_t more_folds) {
    double sum = 0;
    double longest = 0;
    for (const Trial* trial : running()) {
      sum += trial->seconds * static_cast<double>(more_folds);
      longest = std::max(longest, trial->seconds);
    }
    return !clock.is_limited() ||
           std::max(longest, sum / static_cast<double>(validation_.threads())) <
               clock.seconds_left();
  }

  void advance(std::size_t end, double seconds, const ProgressRange& progress) {
    validation_.extend(running(), end, seconds, progress);
    done_ = end;
    for (std::size_t t = 0; t < standings_.size(); ++t) {
      std::erase_if(standings_[t].contenders, [&](std::size_t c) { return trials_[c].diverged; });
      if (standings_[t].contenders.empty() && !recall_others(t)) {
        throw std::runtime_error(
            "bpnn: fit: training diverged for every candidate; try the default activation, layers "
            "and method");
      }
    }
    if (std::ranges::any_of(running(),
                            [&](const Trial* trial) { return trial->folds.size() < end; })) {
      advance(end, seconds, progress.part(1, 1));
      return;
    }
    for (std::size_t t = 0; t < standings_.size(); ++t) {
      choose_scale(t);
      drop_stragglers(t);
    }
  }

  /// If the leaders diverge late, those that they had beaten come back.
  bool recall_others(std::size_t target) {
    standings_[target].relative = false;
    for (std::size_t c = 0; c < trials_.size(); ++c) {
      if (trials_[c].candidate.usable && !trials_[c].diverged) {
        standings_[target].contenders.push_back(c);
      }
    }
    return !contenders(target).empty();
  }

  void sort_contenders(std::size_t target) {
    Standings& standings = standings_[target];
    std::vector<double> losses;
    for (const std::size_t c : standings.contenders) {
      losses.push_back(standings.residuals->mean_loss(trials_[c].predictions, standings.relative));
    }
    standings.contenders = gathered(standings.contenders.data(), 1, ranking(losses));
  }

  /// Squared error sees only the largest values of a target that spans decades. If errors are far
  /// likelier to be relative, and fitting them so costs nothing clear, it keeps to the log scale.
  void choose_scale(std::size_t target) {
    sort_contenders(target);
    Standings& standings = standings_[target];
    const auto logarithmic = [&](std::size_t c) { return is_logarithmic(c, target); };
    const auto best_log = std::ranges::find_if(standings.contenders, logarithmic);
    const auto best_raw = std::ranges::find_if_not(standings.contenders, logarithmic);
    if (best_log == standings.contenders.end() || best_raw == standings.contenders.end()) {
      return;
    }
    const std::vector<double>& by_log = trials_[*best_log].predictions;
    const std::vector<double>& by_raw = trials_[*best_raw].predictions;
    const double advantage = standings.residuals->log_scale_advantage(by_log, by_raw);
    const double cost =
        paired_t(standings.residuals->losses(by_log), standings.residuals->losses(by_raw));
    if (advantage > tuning::log_scale_advantage &&
        cost < std::min(tuning::clear_t, 2 * advantage)) {
      standings.relative = true;
      std::erase_if(standings.contenders, std::not_fn(logarithmic));
      sort_contenders(target);
    }
  }

  /// A contender stays if it helps the blend, or if it is among the best and could still win.
  void drop_stragglers(std::size_t target) {
    const std::size_t most_hopefuls = done_ <= first_round() ? 2 : 1;
    Standings& standings = standings_[target];
    const std::vector<double> shares = blend(target, standings.contenders, tuning::helpful_gain);
    const std::vector<double> cheap_shares =
        blend(target, standings.contenders, tuning::helpful_gain_if_cheap);
    const double cheap = trials_[standings.contenders.front()].candidate.cost / 2;
    const std::vector<double>& leader = trials_[standings.contenders.front()].predictions;
    const Residuals& measure = *standings.residuals;
    Indices kept;
    for (const std::size_t c : standings.contenders) {
      const std::vector<double>& own = trials_[c].predictions;
      const bool hopeful =
          (kept.size() < most_hopefuls || trials_[c].candidate.favoured) &&
          measure.mean_loss(own, standings.relative) <
              tuning::hopeless_ratio * measure.mean_loss(leader, standings.relative) &&
          paired_t(measure.losses(own, standings.relative),
                   measure.losses(leader, standings.relative)) <
              (trials_[c].candidate.favoured ? tuning::clear_t + 1 : tuning::clear_t);
      const bool helps = (trials_[c].candidate.cost < cheap ? cheap_shares : shares)[c] > 0;
      if (kept.empty() || helps || hopeful || done_ == folds().count()) {
        kept.push_back(c);
      }
    }
    standings.contenders = std::move(kept);
  }

  const CrossValidation& validation_;
  std::deque<Trial> trials_;
  std::vector<Standings> standings_;  // for each target
  std::size_t done_ = 0;
};

}  // namespace bpnn::detail
