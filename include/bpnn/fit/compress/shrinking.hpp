#pragma once

#include <bpnn/fit/compress/size_limit.hpp>
#include <bpnn/fit/search/target_groups.hpp>
#include <bpnn/inspect/figures.hpp>

namespace bpnn::detail {

/// Finds the smallest model within a `SizeLimit` that is as good as the largest. It halves the size
/// for as long as the held-out rows cannot tell the difference.
class Shrinking {
 public:
  /// The `teacher` is the model without a limit. All the arguments must outlive this.
  Shrinking(const DatasetView& data, const Folds& folds, const FitOptions& options,
            const SizeLimit& limit, const Selection& teacher, Selector::Fallback fallback)
      : data_(data),
        folds_(folds),
        options_(options),
        limit_(limit),
        teacher_(teacher),
        fallback_(fallback) {}

  Selection run(const RunControl& control) const {
    const bool must_shrink = !limit_.holds(teacher_.members);
    Selection chosen =
        must_shrink ? best_of(limit_.candidates(teacher_), control.part(0.75, 0.75)) : teacher_;
    const Selection largest = chosen;
    bool is_teacher = !must_shrink;
    std::optional<SizeLimit> rung(limit_);  // by which `chosen` was sized
    // Whoever gives the layers has chosen the size.
    for (double share = 0.125; !options_.layers && control.proceed(); share /= 2) {
      const SizeLimit half = limit_.halving(chosen.members);
      std::vector<Candidate> candidates =
          is_teacher ? half.candidates(teacher_) : half.candidates_like(chosen, *rung, teacher_);
      const bool has_network = candidates.size() > 1;
      if (!has_network && (is_linear(chosen) || fallback_ != Selector::Fallback::if_better)) {
        break;
      }
      Selection smaller = best_of(std::move(candidates), control.part(share, 0.6));
      if (limit_.size_of(smaller.members) >= limit_.size_of(chosen.members) ||
          !is_as_good(smaller, largest)) {
        break;
      }
      for (FitSummary::Candidate tried : chosen.candidates) {
        tried.share = 0;
        tried.networks = 0;
        if (std::ranges::count(smaller.candidates, tried.description,
                               &FitSummary::Candidate::description) == 0) {
          smaller.candidates.push_back(tried);
        }
      }
      chosen = std::move(smaller);
      rung.emplace(half);
      is_teacher = false;
    }
    return is_teacher ? chosen : with_teacher(std::move(chosen));
  }

 private:
  static bool is_linear(const Selection& selection) {
    return selection.members.size() == 1 && selection.members[0].mlp.layers.size() == 1;
  }

  Selection best_of(std::vector<Candidate> candidates, const RunControl& control) const {
    DatasetView ordered = data_;
    ordered.fitted = ordered_outputs(data_, folds_);
    const CrossValidation validation(ordered, folds_, options_);
    Race race(validation, std::move(candidates), 1);
    race.run(
        std::min(teacher_.held_out.folds(), folds_.count_to_hold(tuning::student_held_out_rows)),
        control.part(0.9, 0.8));
    const auto fallback = limit_.holds_linear_model() ? fallback_ : Selector::Fallback::never;
    return joined({Selector(validation, race).select(1, fallback, control.part(0.1))}, data_,
                  folds_);
  }

  OutOfFold within_bounds(const Selection& selection, std::size_t folds) const {
    OutOfFold held_out = selection.held_out.first(folds);
    held_out.limit(options_.bounds);
    return held_out;
  }

  /// It is the rule of one standard error (Breiman and others, 1984). Few rows can tell little
  /// apart, so the loss has a limit too. A positive target must stay on the log scale.
  bool is_as_good(const Selection& smaller, const Selection& largest) const {
    const Task task = Task::of(data_, largest.members);
    const std::size_t folds = std::min(smaller.held_out.folds(), largest.held_out.folds());
    if (!std::ranges::includes(Task::of(data_, smaller.members).log_outputs(),
                               task.log_outputs())) {
      return false;
    }
    const OutOfFold rows = within_bounds(largest, folds);
    const std::vector<double> least = rows.losses(task);
    const std::vector<double> losses = within_bounds(smaller, folds).losses(task);
    constexpr double rounding =
        1e-14;  // of the variance, below which two exact fits differ by chance
    const double ratio =
        rows.moments(losses).mean() / std::max(rows.moments(least).mean(), rounding);
    return ratio <= tuning::trifling_loss_for_size ||
           (ratio <= tuning::most_loss_for_size && rows.excess(losses, least) < 1);
  }

  Selection with_teacher(Selection selection) const {
    selection.ingredients = teacher_.ingredients;  // since a student cannot be trained without it
    selection.notices.insert(selection.notices.begin(), teacher_.notices.begin(),
                             teacher_.notices.end());
    selection.notices.push_back(
        text("Without the limit on parameters, the held-out error would be ",
             rounded(within_bounds(teacher_, selection.held_out.folds()).error()), '.'));
    return selection;
  }

  const DatasetView& data_;
  const Folds& folds_;
  const FitOptions& options_;
  const SizeLimit& limit_;
  const Selection& teacher_;
  Selector::Fallback fallback_;
};

}  // namespace bpnn::detail
