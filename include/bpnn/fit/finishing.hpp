#pragma once

#include <bpnn/data/typical_row.hpp>
#include <bpnn/fit/notices.hpp>
#include <bpnn/fit/precision.hpp>
#include <bpnn/fit/uncertainty/calibration.hpp>
#include <bpnn/fit/uncertainty/ranges.hpp>
#include <bpnn/inspect/shuffling.hpp>

// From the chosen networks to a model and its summary, for `fit` and `refit` alike.
namespace bpnn::detail {

inline FitSummary summarise(const Selection& selection, const Folds& folds) {
  const OutOfFold& held_out = selection.held_out;
  const DatasetView& data = held_out.data();
  FitSummary summary;
  summary.error = held_out.error();
  summary.linear_error =
      selection.baseline.folds() == held_out.folds() ? selection.baseline.error() : missing_value;
  summary.classifier = data.has_classes();
  summary.rows = data.rows;
  summary.candidates = selection.candidates;
  summary.held_out = held_out.evaluation();
  const Task task = Task::of(data, selection.members);
  summary.effective_rows = held_out.effective_rows(task);
  summary.series = folds.clusters().is_series();
  const auto rows = held_out.rows();
  const Indices rising = ranking({rows.begin(), rows.end()});
  summary.held_out_rows = gathered(rows.data(), 1, rising);
  summary.held_out_predictions.resize({rows.size(), data.outputs()});
  gather(held_out.predictions().data(), data.outputs(), rising,
         summary.held_out_predictions.data());
  summary.notices = selection.notices;
  for (std::string& notice :
       HeldOutNotices(held_out, task).list(folds.clusters(), summary.effective_rows)) {
    summary.notices.push_back(std::move(notice));
  }
  return summary;
}

/// Empty if there is no time for it.
inline Shuffling::Result shuffle_held_out(const Selection& selection, const FitOptions& options,
                                          const RunControl& control) {
  const OutOfFold& held_out = selection.held_out;
  const DatasetView& data = held_out.data();
  std::size_t per_row = 0;
  for (const Member& member : selection.fold_members.front()) {
    per_row += (member.mlp.parameter_count() + 2000) * data.columns().size();
  }
  const Sample sample =
      held_out.sample(std::clamp<std::size_t>(tuning::summary_shuffle_work / per_row, 100, 1000));
  const Indices rows = gathered(held_out.rows().data(), 1, sample.positions);
  Shuffling shuffling(data, options.bounds, selection.offsets);
  for (std::size_t fold = 0, first = 0; fold < held_out.folds(); ++fold) {
    const auto end = static_cast<std::size_t>(
        std::ranges::lower_bound(sample.positions, held_out.start_of(fold + 1)) -
        sample.positions.begin());
    shuffling.add(selection.fold_members[fold], std::span(rows).subspan(first, end - first),
                  std::span(sample.weights).subspan(first, end - first));
    first = end;
  }
  return shuffling
      .run(tuning::summary_shuffles, thread_count(options.threads),
           Task::of(data, selection.members).log_outputs(),
           [&](double done) { return control.proceed(done); })
      .value_or(Shuffling::Result{});
}

/// Where all members give the same constant, the first gets the whole share, since a sum of shares
/// would give it only to within rounding.
inline void keep_constants_exact(std::vector<Member>& members, std::size_t outputs) {
  std::vector<char> varies(outputs);
  std::vector<std::optional<double>> constants(outputs);
  for (const Member& member : members) {
    for (const TargetEncoding& target : member.encoder.targets) {
      const std::optional<double> earlier = std::exchange(constants[target.output], target.offset);
      if (target.scale > 0 || earlier.value_or(target.offset) != target.offset) {
        varies[target.output] = 1;
      }
    }
  }
  std::vector<double> left(outputs, 1);
  for (Member& member : members) {
    for (std::size_t k = 0; k < member.shares.size(); ++k) {
      const std::size_t output = member.encoder.targets[k].output;
      member.shares[k] = varies[output] != 0 ? member.shares[k] : std::exchange(left[output], 0);
    }
  }
}

/// The `selection` is for all the outputs, and the `options` have the bounds of each numeric one.
inline Fit finish(Selection selection, const Folds& folds, Domain domain, const FitOptions& options,
                  NetworkFactory noise_network, const RunControl& control) {
  const DatasetView& data = selection.held_out.data();
  keep_constants_exact(selection.members, data.outputs());
  selection.held_out.limit(options.bounds);
  selection.baseline.limit(options.bounds);
  FitSummary summary = summarise(selection, folds);
  const Shuffling::Result shuffled = shuffle_held_out(selection, options, control.part(0.02, 0.5));
  summary.importance = shuffled.importance;

  ModelParts parts{data.inputs,      data.outputs(),    selection.members,
                   *data.schema,     std::move(domain), {},
                   options.monotonic};
  if (std::ranges::count(options.bounds, Bounds{}) < std::ssize(options.bounds)) {
    parts.bounds = options.bounds;
  }
  parts.offsets = selection.offsets;
  parts.typical = typical_row(data, folds.shuffled_rows());
  if (!data.has_classes()) {
    // Blank calibrations, so that the count shows what room is left for the noise networks.
    parts.uncertainty.outputs.assign(data.outputs(),
                                     {.worth = std::vector<double>(parts.domain.size())});
    const std::size_t room =
        options.max_parameters == 0
            ? std::numeric_limits<std::size_t>::max()
            : options.max_parameters - std::min(options.max_parameters, parts.parameter_count());
    parts.uncertainty = IntervalCalibration(selection, folds)
                            .run(shuffled.changes, options, noise_network, room, control.part(0.03),
                                 summary.held_out);
  }
  settle_precision(parts, selection.held_out);
  summary.parameters = parts.parameter_count();
  summary.cut_short = control.was_cut_short();
  if (summary.cut_short) {
    summary.notices.push_back(text(
        "The time budget cut the fit short",
        shuffled.changes.empty() ? ", and left no time to measure the columns' importance" : "",
        ". More time may give a better model."));
  }
  Fit fit{Model(std::move(parts)), std::move(summary)};
  control.finish();
  return fit;
}

/// What was decided about the table comes before what the fit noticed.
inline Fit with_notices_of(const Dataset& data, Fit fit) {
  std::vector<std::string>& notices = fit.summary.notices;
  notices.insert(notices.begin(), data.notices.begin(), data.notices.end());
  return fit;
}

}  // namespace bpnn::detail
