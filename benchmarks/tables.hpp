#pragma once

// Compares `fit` with CatBoost on a folder of tables. docs/benchmarks.md describes the folder.

#include <bpnn/bpnn.hpp>
#include <bpnn/core/statistics.hpp>
#include <bpnn/io/table.hpp>
#include <ctime>
#include <iostream>
#include <map>

/// What one table's test rows show, summed over its folds.
struct TableTally {
  using Mean = bpnn::detail::Moments;

  Mean loss;     // squared error, or the Brier score
  Mean claimed;  // the same, as cross-validation inside the fit saw it
  Mean seconds;
  Mean predict_seconds;  // for one of many rows
  Mean parameters;
  Mean outside;
  Mean interval_score;
  Mean constant_score;  // of an interval that has one width for all rows
  Mean log_loss;
  Mean calibration_error;
  std::vector<std::pair<double, bool>> covered;  // with each row's prediction

  void add(const bpnn::Fit& fit, const bpnn::Dataset& train, const bpnn::Dataset& test) {
    const bpnn::Model model = fit.model.guessing_gaps();
    const std::clock_t began = std::clock();
    const auto predicted = model.predict(test.inputs);
    predict_seconds.add(static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC /
                        static_cast<double>(test.rows()));
    for (std::size_t r = 0; r < test.rows(); ++r) {
      loss.add(row_loss(model, &predicted(r, 0), test.targets(r, 0)));
    }
    // For classes, the ratio of error rates stands for that of Brier scores.
    const double growth =
        std::pow(fit.summary.error / fit.summary.block_error.value_or(fit.summary.error),
                 fit.summary.classifier ? 1 : 2);
    std::vector<double> residuals;
    for (const std::size_t row : fit.summary.held_out_rows) {
      const double own = row_loss(model, &fit.summary.held_out_predictions(residuals.size(), 0),
                                  train.targets(row, 0));
      claimed.add(own * growth);
      residuals.push_back(std::sqrt(own));
    }
    for (const bool marked : model.outside_range(test.inputs)) {
      outside.add(marked ? 1 : 0);
    }
    parameters.add(static_cast<double>(model.parameter_count()));
    if (const auto classes = bpnn::evaluate(model, test).classes) {
      log_loss.add(classes->log_loss);
      calibration_error.add(classes->calibration_error);
      return;
    }
    std::ranges::sort(residuals);
    const double reach = bpnn::Calibration{.scores = residuals}.score_at(0.95);
    const auto [lower, upper] = model.interval(test.inputs);
    for (std::size_t r = 0; r < test.rows(); ++r) {
      const double y = test.targets(r, 0);
      covered.emplace_back(predicted(r, 0), lower(r, 0) <= y && y <= upper(r, 0));
      interval_score.add(score(lower(r, 0), upper(r, 0), y));
      constant_score.add(score(predicted(r, 0) - reach, predicted(r, 0) + reach, y));
    }
  }

  /// Overall, and in the worst fifth of the rows sorted by prediction.
  std::pair<double, double> coverage() {
    std::ranges::sort(covered);
    Mean all;
    std::array<Mean, 5> fifths;
    for (std::size_t i = 0; i < covered.size(); ++i) {
      all.add(covered[i].second ? 1 : 0);
      fifths[5 * i / covered.size()].add(covered[i].second ? 1 : 0);
    }
    return {all.mean(), std::ranges::min(fifths, {}, &Mean::mean).mean()};
  }

  /// The width, plus 40 times any miss: the interval score at 95% (Gneiting and Raftery, 2007).
  static double score(double lower, double upper, double y) {
    return upper - lower + 40 * std::max({0.0, lower - y, y - upper});
  }

  static double row_loss(const bpnn::Model& model, const double* predicted, double target) {
    double total = 0;
    for (std::size_t k = 0; k < model.outputs(); ++k) {
      const double wanted = model.classes().empty()            ? target
                            : target == static_cast<double>(k) ? 1
                                                               : 0;
      total += std::pow(predicted[k] - wanted, 2);
    }
    return total;
  }
};

/// Fold k tests the rows whose number modulo 5 is k. With no folds, the last fifth is tested.
inline TableTally measure_table(const std::filesystem::path& path, int folds,
                                const bpnn::FitOptions& options) {
  TableTally tally;
  std::ifstream in(path);
  std::string header;
  std::getline(in, header);
  std::vector<std::string> lines;
  for (std::string line; std::getline(in, line);) {
    lines.push_back(line);
  }
  for (int fold = 0; fold < std::max(folds, 1); ++fold) {
    std::array parts{header + '\n', header + '\n'};
    for (std::size_t row = 0; row < lines.size(); ++row) {
      const bool is_tested =
          folds == 0 ? row >= lines.size() * 4 / 5 : std::cmp_equal(row % 5, fold);
      parts[is_tested ? 1 : 0] += lines[row] + '\n';
    }
    const bpnn::Dataset train = bpnn::dataset({parts[0], path.string()}, {.targets = {"target"}});
    const std::clock_t began = std::clock();
    const bpnn::Fit fit = bpnn::fit(train, options);
    tally.seconds.add(static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC);
    tally.add(fit, train, bpnn::dataset({parts[1], path.string()}, train.schema, {}));
  }
  return tally;
}

/// Prints a line of tab-separated figures for each table, and their geometric means as comments.
inline void compare_on_tables(const std::filesystem::path& folder,
                              const std::vector<std::string>& only,
                              const bpnn::FitOptions& options) {
  constexpr double floor = 0.8;  // so that a tenfold win on a smooth table cannot pay for the rest
  const bpnn::Table peers = bpnn::read_table(folder / "peers.tsv");
  std::map<std::string, TableTally::Mean> logarithms;
  std::cout
      << std::setprecision(3)
      << "table\terror/CatBoost\tclaimed/test\tCPU s\tpredict us\tparameters\toutside\tcoverage\t"
         "worst fifth\tinterval score/constant\tlog loss\tcalibration error\n";
  for (std::size_t r = 0; r < peers.rows(); ++r) {
    const std::string name = peers.text(r, peers.find("table"));
    if (!only.empty() && std::ranges::count(only, name) == 0) {
      continue;
    }
    TableTally tally = measure_table(
        folder / (name + ".csv"), static_cast<int>(peers.number(r, peers.find("folds"))), options);
    const double ratio = std::sqrt(tally.loss.mean()) / peers.number(r, peers.find("catboost"));
    const double claimed = std::sqrt(tally.claimed.mean() / tally.loss.mean());
    logarithms["score"].add(std::log(std::max(ratio, floor)));
    logarithms["claimed/test"].add(std::log(claimed));
    std::cout << name << '\t' << ratio << '\t' << claimed << '\t' << tally.seconds.mean() << '\t'
              << 1e6 * tally.predict_seconds.mean() << '\t' << std::lround(tally.parameters.mean())
              << '\t' << tally.outside.mean() << '\t';
    if (tally.covered.empty()) {
      std::cout << "\t\t\t" << tally.log_loss.mean() << '\t' << tally.calibration_error.mean()
                << std::endl;
    } else {
      const auto [overall, worst] = tally.coverage();
      const double relative = tally.interval_score.mean() / tally.constant_score.mean();
      logarithms["interval score/constant"].add(std::log(relative));
      std::cout << overall << '\t' << worst << '\t' << relative << "\t\t" << std::endl;
    }
  }
  for (const auto& [name, mean] : logarithms) {
    std::cout << "# " << name << ' ' << std::exp(mean.mean()) << '\n';
  }
}
