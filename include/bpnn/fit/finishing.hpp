#pragma once

#include <bpnn/fit/tuning.hpp>
#include <bpnn/fit/uncertainty/calibration.hpp>
#include <bpnn/fit/uncertainty/ranges.hpp>
#include <bpnn/inspect/figures.hpp>
#include <bpnn/inspect/shuffling.hpp>

// From the chosen networks to a model and its summary, for `fit` and `refit` alike.
namespace bpnn::detail {

/// Names the rows whose held-out residual is far beyond the rest, which may be mistakes.
inline void note_large_residuals(const DatasetView& data, FitSummary& summary) {
  constexpr std::size_t most_listed = 5;
  std::size_t found = 0;
  for (std::size_t k = 0; k < data.outputs(); ++k) {
    const auto predicted = [&](std::size_t i) {
      return summary.held_out_predictions.data()[i * data.outputs() + k];
    };
    std::vector<double> keys;  // negative, so that the largest come first
    Moments actual;
    for (const std::size_t row : summary.held_out_rows) {
      keys.push_back(std::fmin(-std::abs(predicted(keys.size()) - data.target(row, k)), 0));
      actual.add(data.target(row, k));
    }
    const Indices order = ranking(keys);
    // In exact data a residual can dwarf the others and still be nothing.
    const double limit =
        std::max(tuning::suspect_residual *
                     -keys[order[std::min((order.size() + 9) / 10, order.size() - 1)]],
                 0.05 * actual.deviation());
    for (std::size_t i = 0; i < order.size() && -keys[order[i]] > limit; ++i) {
      const std::size_t row = summary.held_out_rows[order[i]];
      if (++found <= most_listed) {
        summary.notices.push_back(text(
            data.lines.empty() ? text("row ", row) : text("line ", data.lines[row]), ": \"",
            data.target_name(k), "\" is ", data.target(row, k), ", but the other rows suggest ",
            rounded(predicted(order[i])), ". It was fitted, and is worth checking."));
      }
    }
  }
  if (found > most_listed) {
    summary.notices.push_back(
        text(found - most_listed, " more values have an error far beyond the rest."));
  }
}

inline FitSummary summarise(const DatasetView& data, const Folds& folds,
                            const Selection& selection) {
  const auto rows = folds.rows_in(0, selection.fold_members.size());
  const std::size_t linear_rows = selection.linear_predictions.size() / data.outputs();
  FitSummary summary;
  summary.error = overall_error(data, rows, selection.predictions);
  summary.linear_error =
      linear_rows == 0 ? missing_value
                       : overall_error(data, rows.first(linear_rows), selection.linear_predictions);
  summary.classifier = data.has_classes();
  summary.rows = data.rows;
  summary.candidates = selection.candidates;
  summary.held_out = evaluation_of(data, rows, selection.predictions);
  summary.notices = selection.notices;
  const Indices rising = ranking({rows.begin(), rows.end()});
  summary.held_out_rows = gathered(rows.data(), 1, rising);
  summary.held_out_predictions.resize({rows.size(), data.outputs()});
  gather(selection.predictions.data(), data.outputs(), rising, summary.held_out_predictions.data());
  if (!data.has_classes()) {
    note_large_residuals(data, summary);
  }
  return summary;
}

inline Shuffling::Result shuffle_held_out(const DatasetView& data, const Folds& folds,
                                          const Selection& selection, std::size_t threads) {
  std::size_t per_row = 0;
  for (const Member& member : selection.fold_members.front()) {
    per_row += (member.mlp.parameter_count() + 2000) * data.columns().size();
  }
  const std::size_t rows =
      std::clamp<std::size_t>(tuning::summary_shuffle_work / per_row, 100, 1000);
  Shuffling shuffling(data);
  for (std::size_t fold = 0, taken = 0; fold < selection.fold_members.size() && taken < rows;
       ++fold) {
    const auto held_out = folds.rows_in(fold, fold + 1);
    shuffling.add(selection.fold_members[fold],
                  held_out.first(std::min(held_out.size(), rows - taken)));
    taken += held_out.size();
  }
  return shuffling.run(tuning::summary_shuffles, threads,
                       log_scale_outputs(selection.members, data.outputs()));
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

inline Fit finish(const DatasetView& data, const Folds& folds, Selection selection, Domain domain,
                  const FitOptions& options, NetworkFactory noise_network, double seconds) {
  keep_constants_exact(selection.members, data.outputs());
  FitSummary summary = summarise(data, folds, selection);
  const Shuffling::Result shuffled =
      shuffle_held_out(data, folds, selection, thread_count(options.threads));
  summary.importance = shuffled.importance;

  ModelParts parts{data.inputs,      data.outputs(),    selection.members,
                   *data.schema,     std::move(domain), {},
                   options.monotonic};
  if (!data.has_classes()) {
    // Blank calibrations, so that the count shows what room is left for the noise networks.
    parts.uncertainty.outputs.assign(data.outputs(),
                                     {.worth = std::vector<double>(parts.domain.size())});
    const std::size_t room =
        options.max_parameters == 0
            ? std::numeric_limits<std::size_t>::max()
            : options.max_parameters - std::min(options.max_parameters, parts.parameter_count());
    parts.uncertainty =
        IntervalCalibration(data, folds, selection)
            .run(shuffled.changes, options, noise_network, room, seconds, summary.held_out);
  }
  summary.parameters = parts.parameter_count();
  return {Model(std::move(parts)), std::move(summary)};
}

/// What was decided about the table comes before what the fit noticed.
inline Fit with_notices_of(const Dataset& data, Fit fit) {
  std::vector<std::string>& notices = fit.summary.notices;
  notices.insert(notices.begin(), data.notices.begin(), data.notices.end());
  return fit;
}

}  // namespace bpnn::detail
