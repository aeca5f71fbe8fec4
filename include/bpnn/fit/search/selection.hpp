#pragma once

#include <bpnn/fit/search/race.hpp>
#include <bpnn/fit/summary.hpp>

namespace bpnn::detail {

/// A candidate that has a share in the blend, with all that it takes to train it again.
struct Ingredient {
  Candidate candidate;
  Indices fitted;
  double share;
  std::size_t steps;
  Correction correction;
};

/// The networks that were chosen, and the evidence from which their errors are estimated.
struct Selection {
  std::vector<Member> members;
  /// For each fold, the same blend of networks that did not train on it.
  std::vector<std::vector<Member>> fold_members;
  OutOfFold held_out;
  OutOfFold baseline;  // on no fold if it could not be fitted
  std::vector<FitSummary::Candidate> candidates{};
  std::vector<std::string> notices{};
  std::vector<Ingredient> ingredients{};
  GroupOffsets offsets{};
};

/// One selection for all of the data's outputs, from those for groups of them.
inline Selection joined(const std::vector<Selection>& parts, const DatasetView& data,
                        const Folds& folds) {
  const auto join = [&](OutOfFold Selection::*evidence) {
    std::size_t count = folds.count();
    for (const Selection& part : parts) {
      count = std::min({count, part.held_out.folds(), (part.*evidence).folds()});
    }
    OutOfFold all(data, folds, count);
    for (const Selection& part : parts) {
      const OutOfFold& own = part.*evidence;
      for (std::size_t at = 0; at < all.size() * own.width(); ++at) {
        all.predicted(at / own.width(), own.data().fitted[at % own.width()]) =
            own.predictions()[at];
      }
    }
    return all;
  };
  const auto append = [](auto& all, const auto& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  Selection whole{{}, {}, join(&Selection::held_out), join(&Selection::baseline)};
  whole.fold_members.resize(whole.held_out.folds());
  for (const Selection& part : parts) {
    append(whole.members, part.members);
    append(whole.candidates, part.candidates);
    append(whole.notices, part.notices);
    append(whole.ingredients, part.ingredients);
    for (std::size_t fold = 0; fold < whole.fold_members.size(); ++fold) {
      append(whole.fold_members[fold], part.fold_members[fold]);
    }
  }
  return whole;
}

/// Gives each candidate with a share one network, and the rest of the `networks` to where they cut
/// the blend's variance most.
inline std::vector<std::size_t> allot(const std::vector<double>& shares,
                                      const std::vector<std::size_t>& most, std::size_t networks) {
  std::vector<std::size_t> counts(shares.size());
  for (; networks > 0; --networks) {
    std::vector<double> gains;
    for (std::size_t c = 0; c < shares.size(); ++c) {
      const auto held = static_cast<double>(counts[c]);
      gains.push_back(counts[c] == most[c] ? 0
                      : held == 0 && shares[c] > 0
                          ? 1e9 + shares[c]
                          : shares[c] * shares[c] / std::max(held * (held + 1), 1.0));
    }
    const auto best = std::ranges::max_element(gains);
    counts[best - gains.begin()] += *best > tuning::least_network_gain ? 1 : 0;
  }
  return counts;
}

/// Turns the outcome of a race into a `Selection`.
class Selector {
 public:
  /// When the baseline takes the place of the blend.
  enum class Fallback { never, if_cut_short, if_better };

  Selector(const CrossValidation& validation, Race& race)
      : validation_(validation),
        data_(validation.data()),
        race_(race),
        trials_(race.trials()),
        done_(race.folds_done()),
        shares_(race.shares()) {}

  Selection select(std::size_t networks, Fallback fallback, const RunControl& control) {
    const std::size_t baseline_folds = trials_[0].has_failed() ? 0 : done_;
    Selection selection{{},
                        std::vector<std::vector<Member>>(done_),
                        blend(),
                        trials_[0].held_out.first(baseline_folds)};
    // On a handful of rows a line often wins by chance.
    if (selection.baseline.folds() == done_ &&
        (control.was_cut_short() || !validation_.folds().clusters().has_few_distinct_rows())) {
      compare_with_baseline(selection, fallback, control.was_cut_short());
    }
    Indices most;
    for (const Trial& trial : trials_) {
      most.push_back(trial.candidate.final_networks > 0 ? trial.candidate.final_networks : done_);
    }
    Indices counts = allot(shares_, most, networks);
    for (std::size_t c = 0; c < trials_.size(); ++c) {
      if (counts[c] > 0) {
        counts[c] = add_members(c, counts[c], selection, control.part(shares_[c]));
      }
      report(c, counts[c], selection);
    }
    return selection;
  }

 private:
  OutOfFold blend() const {
    OutOfFold sum(data_, validation_.folds(), done_);
    std::vector<double>& all = sum.predictions();
    for (std::size_t c = 0; c < trials_.size(); ++c) {
      if (shares_[c] > 0) {
        add_scaled<double>(all, shares_[c], trials_[c].held_out.predictions(), all);
      }
    }
    return sum;
  }

  /// A model that was cut short has not earned the benefit of the doubt.
  void compare_with_baseline(Selection& selection, Fallback fallback, bool cut_short) {
    const Task task = Task::of(data_);
    const OutOfFold& blended = selection.held_out;
    if (blended.excess(blended.losses(task), selection.baseline.losses(task)) <=
            (cut_short ? 0 : tuning::clear_difference) ||
        (!cut_short && !race_.task().log_outputs().empty())) {
      return;
    }
    if (fallback == Fallback::if_better || (fallback == Fallback::if_cut_short && cut_short)) {
      shares_.assign(trials_.size(), 0);
      shares_[0] = 1;
      selection.held_out = selection.baseline;
      selection.notices.push_back("No network did better than the linear model" + targets_text() +
                                  ", so that is the model.");
    } else {
      selection.notices.push_back(
          "A linear model does better than the networks that the options allow" + targets_text() +
          '.');
    }
  }

  /// Returns how many it added, which is at most `count`.
  std::size_t add_members(std::size_t c, std::size_t count, Selection& selection,
                          const RunControl& control) {
    Trial& trial = trials_[c];
    const auto finished = [&](const Trained& trained, std::size_t siblings) {
      Member member = trial.correction.applied_to(trained.members.front());
      std::ranges::fill(member.shares, shares_[c] / static_cast<double>(siblings));
      return member;
    };
    selection.ingredients.push_back(
        {trial.candidate, data_.fitted, shares_[c], trial.median_steps(), trial.correction});
    const double rounds =
        std::ceil(static_cast<double>(count) / static_cast<double>(validation_.threads()));
    const bool retrains = (trial.candidate.final_networks > 0 || count == 1) &&
                          control.affords(rounds * trial.seconds);
    const std::vector<Trained> retrained =
        validation_.retrain(trial, retrains ? count : 0, control);
    const std::vector<Trained>& source = retrained.empty() ? trial.folds : retrained;
    count = std::min(count, source.size());
    for (std::size_t n = 0; n < count; ++n) {
      selection.members.push_back(finished(source[n], count));
    }
    for (std::size_t fold = 0; fold < done_; ++fold) {
      selection.fold_members[fold].push_back(finished(trial.folds[fold], 1));
    }
    return count;
  }

  std::string targets_text() const {
    if (data_.fitted.size() == data_.outputs()) {
      return "";
    }
    return text(", for ", data_.target_name(data_.fitted.front()),
                data_.fitted.size() > 1 ? text(" and ", data_.fitted.size() - 1, " more") : "");
  }

  void report(std::size_t c, std::size_t networks, Selection& selection) const {
    const Trial& trial = trials_[c];
    const std::string name = trial.candidate.name + targets_text();
    if (trial.failure == Failure::diverged) {
      selection.notices.push_back("Training diverged for " + name + ", so it was left out.");
    } else if (trial.failure == Failure::no_complete_row) {
      selection.notices.push_back("Left out " + name +
                                  ", since it needs rows that have all its targets.");
    } else if ((trial.candidate.prior > 0 || networks > 0) && !trial.folds.empty()) {
      selection.candidates.push_back(
          {name, trial.held_out.error(), shares_[c], networks, trial.folds.size()});
    }
  }

  const CrossValidation& validation_;
  const DatasetView& data_;
  const Race& race_;
  std::deque<Trial>& trials_;
  std::size_t done_;            // folds
  std::vector<double> shares_;  // of each trial
};

}  // namespace bpnn::detail
