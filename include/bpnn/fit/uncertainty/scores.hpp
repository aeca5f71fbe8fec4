#pragma once

#include <bpnn/core/quantiles.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/model/uncertainty.hpp>

namespace bpnn::detail {

/// The multiple of sigma within which a new error lies with the chance `level`, given the `scores`
/// of this many effective `rows`. Their quantile covers less than its share of new rows, the more
/// so the fewer they are. Student's t says how much further it must then reach.
inline double calibrated_score(const WeightedQuantiles& scores, double rows, double level) {
  const double covered = std::min(level * rows + 0.5, rows) / (rows + 1);
  const auto reach = [rows](double share) {
    return student_from_normal(normal_half_width(share), rows);
  };
  return scores.at(level) * reach(level) / reach(covered);
}

/// As `Calibration::scores` holds them.
inline std::vector<double> stored_scores(const WeightedQuantiles& scores, double rows) {
  std::vector<double> all;
  for (std::size_t i = 1; i <= tuning::stored_scores; ++i) {
    const double level = static_cast<double>(i) / (tuning::stored_scores + 1);
    all.push_back(std::fmax(all.empty() ? 0 : all.back(), calibrated_score(scores, rows, level)));
  }
  return all;
}

}  // namespace bpnn::detail
