#pragma once

#include <bpnn/fit/search/race.hpp>
#include <bpnn/fit/summary.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/inspect/measure.hpp>

namespace bpnn::detail {

/// The networks that were chosen, and the evidence from which their errors are estimated.
struct Selection {
  std::vector<Member> members{};
  /// For each fold, the same blend of networks that did not train on it.
  std::vector<std::vector<Member>> fold_members{};
  std::vector<double> predictions{};         // (rows of those folds, outputs)
  std::vector<double> linear_predictions{};  // likewise, but perhaps for fewer rows
  /// Ranges of `members` that differ only by chance.
  std::vector<std::pair<std::size_t, std::size_t>> siblings{};
  std::vector<FitSummary::Candidate> candidates{};
  std::vector<std::string> notices{};
};

/// Adds the outcome of a race, for some of the targets, to a `Selection`.
class Selector {
 public:
  Selector(const CrossValidation& validation, Race& race, std::size_t networks)
      : validation_(validation), data_(validation.data()), race_(race), trials_(race.trials()) {
    blend_among(first_indices(trials_.size()));
    if (std::ranges::count_if(totals_, [](double total) { return total > 0; }) >
        static_cast<std::ptrdiff_t>(networks)) {
      blend_among(best_trials(networks));
    }
    Indices most;
    for (const Trial& trial : trials_) {
      const std::size_t final_networks = trial.candidate.final_networks;
      most.push_back(final_networks > 0 ? final_networks : race.folds_done());
    }
    counts_ = allot(totals_, most, networks);
  }

  void add_to(Selection& selection, const Stopwatch& clock, const ProgressRange& progress) {
    const std::size_t rows = validation_.folds().rows_in(0, race_.folds_done()).size();
    if (selection.members.empty()) {  // later targets can only shorten it
      selection.linear_predictions.resize(rows * data_.outputs());
    }
    selection.fold_members.resize(race_.folds_done());
    selection.predictions.resize(rows * data_.outputs());
    add_predictions(trials_.front(), std::vector(data_.fitted.size(), 1.0),
                    selection.linear_predictions);
    const auto count = static_cast<double>(trials_.size());
    for (std::size_t c = 0; c < trials_.size(); ++c) {
      if (counts_[c] > 0) {
        const auto done = static_cast<double>(c);
        add_members(c, selection, clock, progress.part(done / count, (done + 1) / count));
        add_predictions(trials_[c], shares_of(c, 1), selection.predictions);
      }
      report(c, selection);
    }
  }

 private:
  void blend_among(const Indices& allowed) {
    shares_.clear();
    totals_.assign(trials_.size(), 0);
    for (std::size_t t = 0; t < Residuals::targets(data_); ++t) {
      Indices among = race_.contenders(t);
      std::erase_if(among, [&](std::size_t c) { return std::ranges::count(allowed, c) == 0; });
      shares_.push_back(race_.blend(t, among.empty() ? allowed : among, tuning::least_blend_gain));
      add_scaled<double>(totals_, 1, shares_.back(), totals_);
    }
  }

  /// Of those in the blend, the ones with the least geometric mean error over the targets.
  Indices best_trials(std::size_t count) const {
    std::vector<double> errors(trials_.size(), std::numeric_limits<double>::infinity());
    for (std::size_t c = 0; c < trials_.size(); ++c) {
      for (std::size_t t = 0; totals_[c] > 0 && t < shares_.size(); ++t) {
        errors[c] = (t == 0 ? 0 : errors[c]) +
                    std::log(race_.residuals(t).mean_loss(trials_[c].predictions) + 1e-300);
      }
    }
    Indices best = ranking(errors);
    best.resize(count);
    return best;
  }

  /// For each fitted output, the share of one of the trial's `count` networks.
  std::vector<double> shares_of(std::size_t trial, std::size_t count) const {
    std::vector<double> shares;
    for (std::size_t k = 0; k < data_.fitted.size(); ++k) {
      shares.push_back(shares_[data_.has_classes() ? 0 : k][trial] / static_cast<double>(count));
    }
    return shares;
  }

  /// Adds to `all`, and cuts it to the rows that the trial has predicted.
  void add_predictions(const Trial& trial, const std::vector<double>& shares,
                       std::vector<double>& all) const {
    const std::size_t width = data_.fitted.size();
    const std::size_t size = trial.predictions.size() / width * data_.outputs();
    all.resize(std::min(size, all.size()));
    for (std::size_t i = 0; i < all.size() / data_.outputs() * width; ++i) {
      all[i / width * data_.outputs() + data_.fitted[i % width]] +=
          shares[i % width] * trial.predictions[i];
    }
  }

  void add_members(std::size_t c, Selection& selection, const Stopwatch& clock,
                   const ProgressRange& progress) {
    Trial& trial = trials_[c];
    const auto finished = [&](const Trained& trained, std::size_t count) {
      Member member = trial.correction.applied_to(trained.member);
      member.shares = shares_of(c, count);
      return member;
    };
    std::vector<Trained> retrained;
    const double rounds =
        std::ceil(static_cast<double>(counts_[c]) / static_cast<double>(validation_.threads()));
    if ((trial.candidate.final_networks > 0 || counts_[c] == 1) &&
        (!clock.is_limited() || rounds * trial.seconds < clock.seconds_left() || counts_[c] == 1)) {
      // Even when time is up, one network on all rows gets as long as a fold had.
      const double seconds = clock.is_limited() ? std::max(clock.seconds_left(), trial.seconds) : 0;
      retrained = validation_.retrain(trial, counts_[c], seconds, progress);
      std::erase_if(retrained, [](const Trained& trained) { return trained.diverged; });
    }
    const std::vector<Trained>& source = retrained.empty() ? trial.folds : retrained;
    counts_[c] = std::min(counts_[c], source.size());
    selection.siblings.emplace_back(selection.members.size(),
                                    selection.members.size() + counts_[c]);
    for (std::size_t n = 0; n < counts_[c]; ++n) {
      selection.members.push_back(finished(source[n], counts_[c]));
    }
    for (std::size_t fold = 0; fold < selection.fold_members.size(); ++fold) {
      selection.fold_members[fold].push_back(finished(trial.folds[fold], 1));
    }
  }

  void report(std::size_t c, Selection& selection) const {
    const Trial& trial = trials_[c];
    std::string name = trial.candidate.name;
    if (data_.fitted.size() < data_.outputs()) {
      name += text(", for ", data_.target_name(data_.fitted.front()),
                   data_.fitted.size() > 1 ? text(" and ", data_.fitted.size() - 1, " more") : "");
    }
    if (trial.diverged) {
      selection.notices.push_back("Training diverged for " + name + ", so it was left out.");
    } else if (trial.candidate.usable) {
      const auto rows = validation_.folds().rows_in(0, trial.folds.size());
      selection.candidates.push_back({name, overall_error(data_, rows, trial.predictions),
                                      totals_[c] / static_cast<double>(Residuals::targets(data_)),
                                      counts_[c], trial.folds.size()});
    }
  }

  const CrossValidation& validation_;
  const DatasetView& data_;
  Race& race_;
  std::deque<Trial>& trials_;
  std::vector<std::vector<double>> shares_;  // [target][trial]
  std::vector<double> totals_;               // of each trial's shares
  Indices counts_;                           // of each trial's networks
};

}  // namespace bpnn::detail
