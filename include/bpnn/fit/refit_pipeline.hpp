#pragma once

#include <bpnn/fit/adapt/drift.hpp>
#include <bpnn/fit/adapt/fine_tuning.hpp>
#include <bpnn/fit/checked_options.hpp>
#include <bpnn/fit/finishing.hpp>
#include <bpnn/fit/search/recipes.hpp>
#include <bpnn/fit/tuning.hpp>

namespace bpnn::detail {

/// Cross-validates ways of changing a model, from none through gains and offsets to training its
/// weights further, and takes the smallest change that the new rows call for.
class RefitPipeline {
 public:
  using LossFinder = LossFactory (*)(const Mlp&);

  RefitPipeline(const Model& model, const DatasetView& data, FitOptions options,
                const Engines& engines, LossFinder find_loss)
      : old_(model.parts()),
        data_(data),
        options_(std::move(options)),
        engines_(engines),
        find_loss_(find_loss),
        folds_(data, options_.seed, tuning::refit_folds),
        clock_(options_.time_budget) {
    if (options_.layers || options_.method != Method::automatic || options_.weight_decay ||
        !checked_options(data, options_).monotonic.empty()) {
      reject(
          "refit keeps the model's layers and monotonic inputs, and chooses its own method and "
          "weight decay; leave those options out, or use fit");
    }
    if (options_.max_parameters > 0 && options_.max_parameters < model.parameter_count()) {
      reject("max_parameters: refit keeps the model's size, which is ", model.parameter_count(),
             "; use fit for a smaller one");
    }
    if (data.outputs() > model.outputs()) {
      reject("refit: the model has no class \"", data.schema->classes.back(),
             "\"; use fit to add one");
    }
    check_targets_span_folds(data, folds_);
    check_positive_targets();
    options_.monotonic = old_.monotonic;
    // A model that was made small for a device must stay so. Others may gain noise networks.
    if (options_.max_parameters == 0 && model.networks() == 1 && model.has_intervals()) {
      options_.max_parameters = model.parameter_count();
    }
  }

  Fit run() const {
    const ProgressRange progress{options_.progress};
    progress(0);
    std::vector<Attempt> attempts;
    for (const Drift& drift : drifts()) {
      attempts.push_back(validated({drift}));
    }
    progress(0.3);
    const Drift drift = attempts[best_of(attempts)].drift;
    for (const double strength : {1.0, 0.01}) {
      attempts.push_back(validated({drift, strength}));
    }
    progress(0.8);
    const std::size_t best = best_of(attempts);

    Selection selection{.members = changed(attempts[best], folds_.shuffled_rows()),
                        .fold_members = attempts[best].fold_members,
                        .predictions = attempts[best].predictions};
    const auto rows = folds_.rows_in(0, fold_count());
    for (std::size_t a = 0; a < attempts.size(); ++a) {
      selection.candidates.push_back(
          {attempts[a].drift.name + (attempts[a].strength > 0 ? ", and trained further" : ""),
           overall_error(data_, rows, attempts[a].predictions), a == best ? 1.0 : 0.0,
           a == best ? selection.members.size() : 0, fold_count()});
    }
    selection.notices.push_back(text("On these rows the old model's ",
                                     data_.has_classes() ? "error rate" : "RMSE", " is ",
                                     rounded(selection.candidates[0].error), '.'));
    Trial linear{Recipes(data_, folds_, options_, engines_).linear({}, false)};
    CrossValidation(data_, folds_, options_).extend({&linear}, fold_count(), 0, {{}});
    selection.linear_predictions = linear.predictions;
    Fit fit = finish(data_, folds_, std::move(selection), joint_domain(), options_,
                     engines_.adam_network, clock_.seconds_left());
    progress(1);
    return fit;
  }

 private:
  struct Attempt {
    Drift drift;
    double strength = 0;  // of the penalty in `fine_tuned`; 0 to leave the weights alone
    std::vector<std::vector<Member>> fold_members{};
    std::vector<double> predictions{};
  };

  void check_positive_targets() const {
    for (const std::size_t k : log_scale_outputs(old_.members, old_.outputs)) {
      for (const std::size_t row : folds_.shuffled_rows()) {
        if (data_.target(row, k) <= 0) {
          reject("refit: the model predicts the logarithm of \"", data_.target_name(k),
                 "\", so its values must be above zero, got ", data_.target(row, k),
                 "; correct that row, or use fit");
        }
      }
    }
  }

  std::size_t fold_count() const { return folds_.count_to_hold(tuning::refit_held_out_rows); }

  std::vector<Drift> drifts() const {
    const std::size_t terms = data_.has_classes() ? 0 : 2;
    std::vector<Drift> all{{"the old networks, unchanged"}};
    if (terms > 0) {
      all.push_back({"the old networks with a new offset", {}, 1});
      all.push_back({"the old networks with a new gain and offset", {}, 2});
    }
    const auto columns = data_.columns();
    Indices numbers;
    for (std::size_t c = 0; c < columns.size() && columns.size() <= tuning::most_drifting_columns;
         ++c) {
      if (columns[c].categories == 0) {
        numbers.push_back(columns[c].first);
        const std::string name =
            "the old networks with a new gain and offset for " + data_.column_name(c);
        all.push_back({name, {columns[c].first}});
        if (terms > 0) {
          all.push_back({name + " and the output", {columns[c].first}, terms});
        }
      }
    }
    if (numbers.size() > 1) {
      all.push_back({"the old networks with new gains and offsets throughout", numbers, terms});
    }
    std::erase_if(all, [&](const Drift& drift) {
      return drift.parameters(data_) + 1 >= folds_.shuffled_rows().size() * data_.targets;
    });
    return all;
  }

  std::vector<Member> changed(const Attempt& attempt, const Indices& rows) const {
    std::vector<Member> members = DriftFit(old_.members, attempt.drift, data_, rows).run();
    for (std::size_t m = 0; attempt.strength > 0 && m < members.size(); ++m) {
      members[m] = fine_tuned(members[m], find_loss_(members[m].mlp), data_, rows, old_.monotonic,
                              attempt.strength, clock_);
    }
    return members;
  }

  Attempt validated(Attempt attempt) const {
    attempt.fold_members.resize(fold_count());
    run_jobs(fold_count(), thread_count(options_.threads), [&](std::size_t fold) {
      attempt.fold_members[fold] = changed(attempt, folds_.rows_outside(fold));
    });
    for (std::size_t fold = 0; fold < fold_count(); ++fold) {
      const auto part =
          predict_rows(attempt.fold_members[fold], data_, folds_.rows_in(fold, fold + 1));
      attempt.predictions.insert(attempt.predictions.end(), part.begin(), part.end());
    }
    return attempt;
  }

  /// Among so many attempts one would win by luck, so each parameter must earn its place in
  /// held-out log likelihood. Training further counts as two parameters.
  std::size_t best_of(const std::vector<Attempt>& attempts) const {
    const auto rows = folds_.rows_in(0, fold_count());
    std::vector<double> costs;
    for (const Attempt& attempt : attempts) {
      double cost = tuning::parameter_price * static_cast<double>(attempt.drift.parameters(data_) +
                                                                  (attempt.strength > 0 ? 2 : 0));
      for (std::size_t t = 0; t < Residuals::targets(data_); ++t) {
        cost += static_cast<double>(rows.size()) / 2 *
                std::log(Residuals(data_, rows, t).mean_loss(attempt.predictions) + 1e-300);
      }
      costs.push_back(std::fmin(cost, std::numeric_limits<double>::max()));
    }
    return ranking(costs).front();
  }

  /// The old range, widened to the new rows. The encoders know only the old gaps.
  Domain joint_domain() const {
    const auto columns = data_.columns();
    Domain domain = old_.domain;
    if (domain.size() == data_.inputs && domain.size() > columns.size()) {
      // A file of version 1 has a range for each input, even one that stands for a category.
      domain.clear();
      for (const auto& [first, categories] : columns) {
        domain.push_back(categories > 0 ? ColumnDomain{first, categories} : old_.domain[first]);
      }
    }
    if (domain.size() != columns.size()) {
      return measure_domain(data_, folds_.shuffled_rows());
    }
    for (ColumnDomain& column : domain) {
      for (std::size_t r = 0; column.categories == 0 && r < data_.rows; ++r) {
        column.low = std::fmin(column.low, data_.row(r)[column.first]);
        column.high = std::fmax(column.high, data_.row(r)[column.first]);
      }
    }
    return domain;
  }

  const ModelParts& old_;
  const DatasetView& data_;
  FitOptions options_;
  Engines engines_;
  LossFinder find_loss_;
  Folds folds_;
  Stopwatch clock_;
};

}  // namespace bpnn::detail
