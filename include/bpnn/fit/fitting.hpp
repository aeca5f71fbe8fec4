#pragma once

#include <bpnn/core/threads.hpp>
#include <bpnn/fit/blend.hpp>
#include <bpnn/fit/recipes.hpp>
#include <bpnn/fit/summary.hpp>
#include <bpnn/model/model.hpp>
#include <iomanip>
#include <mutex>

namespace bpnn::detail {

/// Cross-validates each recipe, blends those that help, and trains them again on all rows.
template <class Trainer>
class Fitting {
 public:
  Fitting(const RawData& data, const FitOptions& options)
      : data_(data),
        options_(options),
        folds_(data, options.seed),
        threads_(thread_count(options.threads)) {
    const bool few_rows = folds_.distinct_rows() < Folds::few_rows;
    const RecipeBook book(data, options);
    recipes_ = book.networks(few_rows);
    const bool free_choice = !options.layers && options.method == Method::automatic && !few_rows;
    candidates_ = recipes_.size() + (free_choice ? 1 : 0);
    recipes_.push_back(book.linear());
    jobs_ = folds_.count() * recipes_.size() + options.networks;
    for (std::size_t row = 0; row < data.rows; ++row) {
      if (folds_.fold_of(row) < folds_.count()) {
        held_.push_back(row);
      }
    }
  }

  ModelParts run(FitSummary& summary) {
    report_progress(0);
    const std::vector<std::vector<double>> predictions = cross_validate();
    const TrainingSet all(data_, folds_.shuffled_rows());

    std::vector<std::vector<double>> misses;
    std::vector<std::size_t> most;
    for (std::size_t c = 0; c < candidates_; ++c) {
      misses.push_back(standard_misses(predictions[c], all.outputs));
      most.push_back(recipes_[c].topology.depth() == 1 ? 1 : options_.networks);
    }
    const std::vector<double> shares = blend(misses, options_.networks);
    const std::vector<std::size_t> counts = allot(shares, most, options_.networks);

    std::vector<double> blended(predictions[0].size());
    for (std::size_t c = 0; c < candidates_; ++c) {
      add_scaled<double>(blended, shares[c], predictions[c], blended);
      summary.candidates.push_back(
          {describe(recipes_[c]), error_of(predictions[c]), shares[c], counts[c]});
    }
    summary.error = error_of(blended);
    summary.linear_error = error_of(predictions.back());
    summary.classifier = data_.classifier;
    summary.rows = data_.rows;
    summary.held_out_rows = held_;
    summary.held_out_predictions.resize({held_.size(), data_.outputs});
    std::ranges::copy(blended, summary.held_out_predictions.data());

    ModelParts model{data_.inputs, data_.outputs, train_members(all, shares, counts)};
    const auto [low, high] = measure_range(data_.x, data_.inputs, folds_.shuffled_rows());
    for (std::size_t i = 0; i < data_.inputs; ++i) {
      model.domain.push_back({i, 0, false, low[i], low[i], high[i]});
    }
    if (!data_.classifier) {
      model.uncertainty.outputs = calibrate(model.members, blended);
    }
    report_progress(1);
    return model;
  }

 private:
  void report_progress(double fraction) const {
    if (options_.progress) {
      options_.progress(fraction);
    }
  }

  Member train(const Recipe& recipe, const TrainingSet& set, std::size_t job) {
    const double rounds = std::ceil(static_cast<double>(jobs_) / static_cast<double>(threads_));
    Member member =
        Trainer::run(recipe, set, Random(options_.seed, job).bits(), options_.time_budget / rounds);
    const std::scoped_lock lock(mutex_);
    report_progress(static_cast<double>(++jobs_done_) / static_cast<double>(jobs_ + 1));
    return member;
  }

  /// Each recipe's predictions for the held-out rows.
  std::vector<std::vector<double>> cross_validate() {
    std::vector<TrainingSet> sets;
    for (std::size_t fold = 0; fold < folds_.count(); ++fold) {
      sets.emplace_back(data_, folds_.rows_outside(fold));
    }
    std::vector predictions(recipes_.size(), std::vector<double>(held_.size() * data_.outputs));
    run_jobs(sets.size() * recipes_.size(), threads_, [&](std::size_t job) {
      const std::size_t fold = job % sets.size();
      const std::size_t c = job / sets.size();
      const TrainingSet& set = sets[fold];
      const std::vector members{train(recipes_[c], set, job)};
      const Ensemble lone(members, data_.inputs, data_.outputs);
      for (std::size_t i = 0; i < held_.size(); ++i) {
        if (folds_.fold_of(held_[i]) == fold) {
          lone.predict(data_.x + held_[i] * data_.inputs, 1, &predictions[c][i * data_.outputs]);
        }
      }
    });
    return predictions;
  }

  std::vector<Member> train_members(const TrainingSet& all, const std::vector<double>& shares,
                                    const std::vector<std::size_t>& counts) {
    std::vector<std::size_t> kinds;
    for (std::size_t c = 0; c < counts.size(); ++c) {
      kinds.insert(kinds.end(), counts[c], c);
    }
    std::vector<Member> members(kinds.size());
    run_jobs(kinds.size(), threads_, [&](std::size_t job) {
      const std::size_t c = kinds[job];
      members[job] = train(recipes_[c], all, jobs_ + job);
      members[job].shares.assign(data_.outputs, shares[c] / static_cast<double>(counts[c]));
    });
    return members;
  }

  double target(std::size_t i) const {
    return data_.y[held_[i / data_.outputs] * data_.outputs + i % data_.outputs];
  }

  std::vector<double> standard_misses(std::vector<double> values,
                                      const Standardizer& scaling) const {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t k = i % data_.outputs;
      values[i] = scaling.standard(k, values[i]) - scaling.standard(k, target(i));
    }
    return values;
  }

  double error_of(const std::vector<double>& predictions) const {
    double total = 0;
    if (!data_.classifier) {
      for (std::size_t i = 0; i < predictions.size(); ++i) {
        total = std::hypot(total, predictions[i] - target(i));
      }
      return total / std::sqrt(predictions.size());
    }
    for (std::size_t i = 0; i < held_.size(); ++i) {
      const double* const row = &predictions[i * data_.outputs];
      total += std::max_element(row, row + data_.outputs) == row + data_.class_of(held_[i]) ? 0 : 1;
    }
    return total / static_cast<double>(held_.size());
  }

  std::vector<Calibration> calibrate(const std::vector<Member>& members,
                                     const std::vector<double>& predictions) const {
    std::vector<double> outputs(predictions.size());
    std::vector<double> spreads(predictions.size());
    Ensemble(members, data_.inputs, data_.outputs)
        .predict(gathered(data_.x, data_.inputs, held_).data(), held_.size(), outputs.data(),
                 spreads.data());
    std::vector<Calibration> calibration;
    for (std::size_t k = 0; k < data_.outputs; ++k) {
      Calibration known{false, 1e-300, 1, std::vector<double>(data_.inputs)};
      for (std::size_t i = k; i < predictions.size(); i += data_.outputs) {
        known.noise =
            std::hypot(known.noise, 2 * (predictions[i] - target(i)) / std::sqrt(held_.size()));
      }
      std::vector<double> scores;
      for (std::size_t i = k; i < predictions.size(); i += data_.outputs) {
        scores.push_back(std::abs(predictions[i] - target(i)) /
                         std::hypot(known.noise, spreads[i]));
      }
      std::ranges::sort(scores);
      const std::size_t kept = std::min<std::size_t>(scores.size(), 999);
      for (std::size_t i = 1; i <= kept; ++i) {
        known.scores.push_back(scores[i * (scores.size() + 1) / (kept + 1) - 1]);
      }
      calibration.push_back(known);
    }
    return calibration;
  }

  std::string describe(const Recipe& recipe) const {
    std::string line;
    for (const std::size_t width : recipe.topology.sizes()) {
      line += text(line.empty() ? "" : "-", width);
    }
    if (recipe.topology.depth() == 1) {
      return line + " linear";
    }
    if (recipe.method == Method::adam) {
      line += text(' ', Trainer::Deep::name, ", Adam for ", recipe.epochs, " epochs");
    } else {
      line += text(' ', Trainer::Smooth::name,
                   recipe.method == Method::lbfgs ? ", L-BFGS" : ", Levenberg-Marquardt");
    }
    return line + (recipe.weight_decay
                       ? text(", decay ", std::setprecision(2), *recipe.weight_decay)
                       : ", Bayesian");
  }

  const RawData& data_;
  const FitOptions& options_;
  Folds folds_;
  std::size_t threads_;
  std::vector<Recipe> recipes_;  // the candidates, and last the linear baseline
  std::size_t candidates_ = 0;
  std::vector<std::size_t> held_;
  std::size_t jobs_ = 0;
  std::size_t jobs_done_ = 0;
  std::mutex mutex_;
};

}  // namespace bpnn::detail
