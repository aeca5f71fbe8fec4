#pragma once

#include <bpnn/fit/search/recipes.hpp>
#include <bpnn/fit/search/selection.hpp>

namespace bpnn::detail {

/// A forward split of a series: networks train on the earlier rows, and predict the later ones.
/// Held-out blocks have rows on both sides, and so cannot show what changes with time.
class ForwardSplit {
 public:
  /// The `folds` must have been cut by time.
  ForwardSplit(const DatasetView& data, const Folds& folds, const FitOptions& options)
      : data_(data), folds_(folds), options_(options) {
    const std::vector<double> times = data.values_of(folds.clusters().time().value_or(0));
    const std::vector<double> sorted =
        sorted_values(gathered(times.data(), 1, folds.shuffled_rows()));
    const double last = std::min(quantile(sorted, 1 - tuning::later_share),
                                 std::nextafter(sorted.back(), sorted.front()));
    for (const std::size_t row : folds.shuffled_rows()) {
      (times[row] > last ? later_ : earlier_).push_back(row);
    }
  }

  /// Whether a trend carries forward, as two briefly trained networks show.
  Trend choose_trend(const Engines& engines, const RunControl& control) const {
    const Recipes recipes(data_, folds_, options_, engines, control);
    StochasticRecipe recipe = recipes.main_recipe(recipes.plain_plan());
    recipe.steps /= 4;
    std::array<std::vector<double>, 3> predictions;  // without it, with it, and their mean
    run_jobs(2, thread_count(options_.threads), [&](std::size_t with) {
      DatasetView data = data_;
      data.trend = with == 1 ? Trend::all : Trend::none;
      predictions[with] = predict({recipes.stochastic(recipe), data.fitted, 1, 0, {}}, data, with,
                                  control.part(0.5, 0.5));
    });
    if (predictions[0].empty() || predictions[1].empty()) {
      return Trend::all;
    }
    std::ranges::transform(predictions[0], predictions[1], std::back_inserter(predictions[2]),
                           [](double a, double b) { return (a + b) / 2; });
    std::array<double, 3> losses{};
    for (std::size_t k = 0; k < data_.fitted.size(); ++k) {
      std::array<double, 3> sizes{};
      for (std::size_t p = 0; p < losses.size(); ++p) {
        Moments errors;
        for (std::size_t i = 0; i < later_.size(); ++i) {
          errors.add(predictions[p][i * data_.fitted.size() + k] -
                         data_.target(later_[i], data_.fitted[k]),
                     data_.weight(later_[i]));
        }
        sizes[p] = errors.root_mean_square();
      }
      // Beside its own least error, so that a noisy target cannot hide the trend of a precise one.
      const double unit = data_.has_classes() ? 1 : std::ranges::min(sizes);
      for (std::size_t p = 0; p < losses.size() && unit > 0; ++p) {
        losses[p] += std::pow(sizes[p] / unit, 2);
      }
    }
    if (!has_one_network() &&
        std::min(losses[0], losses[1]) >= tuning::decisive_trend * losses[2]) {
      return Trend::every_other;
    }
    return losses[0] < losses[1] ? Trend::none : Trend::all;
  }

  /// For each output, the ratio of later errors to held-out ones.
  struct Growth {
    std::vector<double> error;
    std::vector<double> reach;  // of the intervals
    bool is_in_doubt = false;
  };

  /// Trains the selection's blend again. A few networks extrapolate more wildly than the model's
  /// many, so it adds more for as long as they do clearly worse than the held-out ones. There is no
  /// result if the first fail, or have no time.
  std::optional<Growth> growth(const Selection& selection, const RunControl& control) const {
    std::optional<Growth> found;
    std::vector<double> mean(later_.size() * data_.outputs());
    for (std::size_t round = 0; round < (has_one_network() ? 1 : tuning::forward_rounds); ++round) {
      const std::vector<double> more = predict(selection.ingredients, round, control);
      if (more.empty()) {
        break;
      }
      for (std::size_t at = 0; at < mean.size(); ++at) {
        mean[at] += (more[at] - mean[at]) / static_cast<double>(round + 1);
      }
      found = growth_of(mean, selection);
      const double time_after_another =
          control.time_spent() * (1 + 1 / static_cast<double>(round + 1));
      if (!found->is_in_doubt || time_after_another > 1) {
        break;
      }
    }
    return found;
  }

 private:
  struct Errors {
    Moments moments;
    std::vector<double> sizes;  // on the scale of the intervals
    std::vector<double> weights;

    double size() const { return moments.root_mean_square(); }
    double reach() const { return weighted_quantile(sizes, weights, 0.95); }
  };

  bool has_one_network() const { return options_.networks == 1 || options_.max_parameters > 0; }

  Growth growth_of(const std::vector<double>& forward, const Selection& selection) const {
    const OutOfFold& held_out = selection.held_out;
    Indices places(data_.rows, later_.size());
    for (std::size_t i = 0; i < later_.size(); ++i) {
      places[later_[i]] = i;
    }
    const Task task = Task::of(data_, selection.members);
    const std::size_t width = held_out.width();
    // For each target: all held-out rows, the later of them, and those again by the forward
    // networks.
    std::vector<std::array<Errors, 3>> errors(data_.targets);
    for (std::size_t at = 0; at < held_out.predictions().size(); ++at) {
      const std::size_t i = at / width;
      const std::size_t k = at % width;
      const auto add = [&](std::size_t kind, double predicted) {
        predicted = options_.bounds.empty() ? predicted : options_.bounds[k].limit(predicted);
        Errors& own = errors[k % errors.size()][kind];
        own.moments.add(predicted - held_out.actual(i, k), held_out.weight(i));
        own.sizes.push_back(std::abs(task.residual(k, predicted, held_out.actual(i, k))));
        own.weights.push_back(held_out.weight(i));
      };
      add(0, held_out.predicted(i, k));
      if (const std::size_t place = places[held_out.rows()[i]]; place < later_.size()) {
        add(1, held_out.predicted(i, k));
        add(2, forward[place * width + k]);
      }
    }
    Growth growth;
    for (const auto& [all, later, ahead] : errors) {
      growth.error.push_back(ratio(all.size(), later.size(), ahead.size()));
      growth.reach.push_back(std::max(1.0, ratio(all.reach(), later.reach(), ahead.reach())));
      growth.is_in_doubt =
          growth.is_in_doubt || ahead.size() > tuning::doubtful_growth * later.size();
    }
    return growth;
  }

  /// How much the errors `ahead` exceed the held-out ones on the same `later` rows, so that a hard
  /// season does not count. The excess multiplies `all` held-out errors or adds to their square,
  /// whichever gives less, since a large ratio of small errors says little about large ones. But if
  /// both find those rows much harder than `all`, the next ones will be too.
  static double ratio(double all, double later, double ahead) {
    const double added =
        std::sqrt(1 + std::max(0.0, (ahead - later) / all * ((ahead + later) / all)));
    const double ratio = std::max({std::min(ahead / later, added), tuning::later_discount,
                                   tuning::later_discount * std::min(later, ahead) / all});
    return std::isfinite(ratio) ? ratio : 1;
  }

  /// The `fitted` outputs for the later rows. Empty if training failed.
  std::vector<double> predict(const Ingredient& ingredient, DatasetView data, std::size_t fold,
                              const RunControl& control) const {
    data.fitted = ingredient.fitted;
    Trained trained = ingredient.candidate.train({data,
                                                  earlier_,
                                                  {},
                                                  folds_.clusters().of_rows(),
                                                  fold,
                                                  Random(options_.seed, fold).bits(),
                                                  ingredient.steps,
                                                  control});
    if (trained.failure != Failure::none) {
      return {};
    }
    for (Member& member : trained.members) {
      member = ingredient.correction.applied_to(std::move(member));
    }
    return predict_rows(trained.members, data, later_);
  }

  /// All the outputs, from two networks of each ingredient, so that both kinds of trend take part.
  std::vector<double> predict(const std::vector<Ingredient>& ingredients, std::size_t round,
                              const RunControl& control) const {
    std::vector<std::vector<double>> parts(2 * ingredients.size());
    const std::size_t threads = thread_count(options_.threads);
    run_jobs(parts.size(), threads, [&](std::size_t job) {
      const RunControl own = control.part(
          1 / static_cast<double>(parts.size()),
          std::min(1.0, static_cast<double>(threads) / static_cast<double>(parts.size() - job)));
      if (own.proceed()) {
        parts[job] = predict(ingredients[job / 2], data_, 2 * round + job % 2, own);
      }
      parts[job].resize(own.proceed() ? parts[job].size() : 0);
    });
    std::vector<double> sum(later_.size() * data_.outputs());
    for (std::size_t job = 0; job < parts.size(); ++job) {
      const Ingredient& ingredient = ingredients[job / 2];
      if (parts[job].empty()) {
        return {};
      }
      for (std::size_t at = 0; at < parts[job].size(); ++at) {
        sum[at / ingredient.fitted.size() * data_.outputs() +
            ingredient.fitted[at % ingredient.fitted.size()]] +=
            ingredient.share / 2 * parts[job][at];
      }
    }
    return sum;
  }

  const DatasetView& data_;
  const Folds& folds_;
  const FitOptions& options_;
  Indices earlier_;  // in random order
  Indices later_;
};

/// Makes a finished fit's error and intervals those for later rows.
inline void allow_for_later_rows(const std::optional<ForwardSplit::Growth>& checked, Fit& fit) {
  FitSummary& summary = fit.summary;
  summary.notices.emplace_back(
      checked ? "The first error and the intervals are for later rows. They allow for how networks "
                "that saw only the first four fifths did on the last."
              : "The model could not be checked on a forward split, so the error and the intervals "
                "are for rows within the series. Later rows may fare worse.");
  if (!checked) {
    return;
  }
  const ForwardSplit::Growth& growth = *checked;
  const double before = summary.error;
  Moments errors;
  for (std::size_t k = 0; k < summary.held_out.targets.size(); ++k) {
    errors.add(summary.held_out.targets[k].rmse * growth.error[k]);
  }
  // An error rate is about in proportion to the squared error of the probabilities.
  summary.error = summary.classifier ? std::min(1.0, before * std::pow(growth.error[0], 2))
                                     : errors.root_mean_square();
  summary.block_error = before;
  ModelParts parts = fit.model.parts();
  for (std::size_t k = 0; k < parts.uncertainty.outputs.size(); ++k) {
    multiply_all(parts.uncertainty.outputs[k].scores, growth.reach[k]);
  }
  fit.model = Model(std::move(parts));
}

}  // namespace bpnn::detail
