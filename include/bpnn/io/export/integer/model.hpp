#pragma once

#include <bpnn/io/export/integer/grid.hpp>
#include <bpnn/io/export/integer/printer.hpp>
#include <bpnn/io/export/lowering.hpp>
#include <bpnn/model/ensemble.hpp>

namespace bpnn::detail {

/// An integer export must agree with `predict` within this share of an output's variation.
inline constexpr double integer_tolerance = 0.005;

/// A model in integers: the constants of its header, which it can also run. It is an interpolated
/// table where one fits, and otherwise its networks. Throws if neither is accurate enough.
class IntegerModel {
 public:
  IntegerModel(const Model& model, double level)
      : integers_(checked(model)),
        program_(lowered(model.parts(), Arithmetic::integers, level)),
        level_(level) {
    runtime_.Inputs = static_cast<std::uint16_t>(model.inputs());
    runtime_.Outputs = static_cast<std::uint16_t>(model.outputs());
    range_.add(model.parts().domain.size());
    for (const ColumnDomain& column : model.parts().domain) {
      add_range(integers_, column, range_);
    }
    // A finer table costs only flash, so it takes the finest that fits. A table is so much faster
    // than networks that a coarse one may take twice their flash.
    for (const auto& [aim, share] : {std::pair(0.0002, 1),
                                     {0.0005, 1},
                                     {0.001, 1},
                                     {0.002, 1},
                                     {0.004, 1},
                                     {0.002, 2},
                                     {0.004, 2}}) {
      is_table_ = suits_table() && make_tables(aim, table_room(share));
      if (is_table_ && (error_ = measured_error()) <= integer_tolerance) {
        return;
      }
    }
    is_table_ = false;
    // Within their bounds, hidden units never saturate. Narrower ranges leave them more digits.
    double best = 0;
    error_ = std::numeric_limits<double>::infinity();
    for (const double margin : {1e6, 1.5, 0.75, 0.4}) {
      make_networks(margin);
      if (const double error = measured_error(); error < 0.8 * error_) {
        error_ = error;
        best = margin;
      }
      if (error_ <= integer_tolerance / 2) {
        return;
      }
    }
    make_networks(best);
    if (!(error_ <= integer_tolerance)) {
      const bool is_coarse =
          std::ranges::any_of(integers_.outputs(), [](const IntegerOutput& output) {
            return output.scale.step() > 0.001 * output.deviation;
          });
      reject_integer("they would be off by up to ", std::setprecision(2), error_,
                     " of an output's standard deviation, and ", integer_tolerance, " is allowed; ",
                     is_coarse ? "subtract a constant from the target before fitting"
                               : "fit it with a lower max_parameters or with weight decay");
    }
  }

  const IntegerInterface& integers() const { return integers_; }
  const Program& program() const { return program_; }
  const IntegerShape& shape() const { return runtime_; }
  bool is_table() const { return is_table_; }
  /// The largest on made-up samples, as a share of the output's variation.
  double error() const { return error_; }
  const Words& prediction_words() const { return prediction_; }
  const Words& interval_words() const { return interval_; }
  const Words& range_words() const { return range_; }

  std::vector<std::int32_t> predict(const std::int32_t* x) const {
    IntegerRuntime runtime = runtime_;
    IntegerRuntime::State state(runtime);
    std::vector<std::int32_t> y(program_.outputs);
    if (is_table_) {
      runtime.interpolate(prediction_.data(), x, y.data());
    } else {
      runtime.predict_by_networks(&state, prediction_.data(), x, y.data());
    }
    return y;
  }

  /// The lower ends, and then the upper ones.
  std::vector<std::int32_t> interval(const std::int32_t* x) const {
    IntegerRuntime runtime = runtime_;
    IntegerRuntime::State state(runtime);
    std::vector<std::int32_t> ends(2 * program_.outputs);
    const int answered =
        is_table_ ? runtime.sigma_by_table(&state, prediction_.data(), interval_.data(), x)
                  : runtime.sigma_by_networks(&state, prediction_.data(), interval_.data(), x);
    runtime.ends(&state, answered, ends.data(), &ends[program_.outputs]);
    return ends;
  }

 private:
  using List = IntegerPrinter::List;

  static const Model& checked(const Model& model) {
    if (constexpr std::size_t most = 16'000; model.inputs() + model.outputs() > most) {
      reject_integer("it has over ", most, " inputs and outputs; use fewer");
    }
    return model;
  }

  const Model& model() const { return integers_.model(); }

  bool suits_table() const {
    return program_.inputs <= 2 &&
           std::ranges::all_of(integers_.inputs(), [](const IntegerInput& input) {
             return input.kind == IntegerInput::Kind::number;
           });
  }

  /// So many `times` the flash of the networks with their code, but it must fit an AVR beside the
  /// rest.
  std::size_t table_room(std::size_t times) const {
    constexpr std::size_t network_code = 2500;
    return std::min<std::size_t>(times * (network_code + 2 * model().parameter_count()), 12'000);
  }

  IntegerGrid::Values predictions_at(const Array<double>& rows) const {
    IntegerGrid::Values values;
    const Array<double> y = model().predict(rows);
    for (std::size_t at = 0; at < y.size(); ++at) {
      const IntegerOutput& output = integers_.outputs()[at % program_.outputs];
      values.counts.push_back(std::clamp<double>(output.scale.counts(y.data()[at]),
                                                 output.scale.low, output.scale.high));
      values.variation.push_back(output.scale.counts(output.variation_at(y.data()[at])));
    }
    return values;
  }

  /// Before any column widens them.
  IntegerGrid::Values sigmas_at(const Array<double>& rows, const Ensemble& mean,
                                const Ensemble& noise) const {
    const std::size_t outputs = program_.outputs;
    const Array<double> y = model().predict(rows);
    const std::vector<double>& scores = std::get<op::Ends>(program_.interval.back()).scores;
    IntegerGrid::Values values;
    std::vector<double> varying(outputs);
    std::vector<double> spread(outputs);
    for (std::size_t r = 0; r < rows.shape()[0]; ++r) {
      std::vector<double> x(&rows(r, 0), &rows(r, 0) + program_.inputs);
      x.insert(x.end(), &y(r, 0), &y(r, 0) + outputs);
      mean.predict(x.data(), 1, varying.data(), spread.data());
      noise.predict(x.data(), 1, varying.data());
      for (std::size_t k = 0; k < outputs; ++k) {
        const double sigma =
            model().parts().uncertainty.sigma(k, {}, x.data(), y(r, k), spread[k], varying[k]);
        const double variation =
            integers_.outputs()[k].variation_at(y(r, k)) / (program_.relative[k] ? y(r, k) : 1);
        const double step = sigma_step(integers_, program_, k);
        values.counts.push_back(std::fmin(sigma / step, IntegerRuntime::Largest));
        values.variation.push_back(std::max(variation / scores[k], sigma) / step);
      }
    }
    return values;
  }

  bool make_tables(double aim, std::size_t room) {
    const ModelParts& parts = model().parts();
    const auto predictions = [this](const Array<double>& rows) { return predictions_at(rows); };
    const auto table = IntegerGrid(integers_, predictions, parts.monotonic).words(aim, room);
    prediction_ = {table.value_or(Words{})};
    if (!table || !model().has_intervals()) {
      return table.has_value();
    }
    const Ensemble mean(parts.members, parts.inputs, parts.outputs);
    const Ensemble noise(parts.uncertainty.networks, parts.inputs + parts.outputs, parts.outputs);
    const auto sigmas = [&](const Array<double>& rows) { return sigmas_at(rows, mean, noise); };
    const auto sigma_table = IntegerGrid(integers_, sigmas, {}).words(std::max(aim, 0.001), room);
    if (!sigma_table) {
      return false;
    }
    interval_ = {*sigma_table};
    interval_.insert(interval_.begin(), static_cast<std::uint16_t>(sigma_table->size()));
    std::vector<Operation> rest;
    std::ranges::copy_if(program_.interval, std::back_inserter(rest), [](const Operation& one) {
      return std::holds_alternative<op::Widen>(one) || std::holds_alternative<op::Ends>(one);
    });
    IntegerPrinter(integers_, program_, List::interval, runtime_, interval_).print_all(rest);
    return true;
  }

  void make_networks(double margin) {
    prediction_ = interval_ = {};
    IntegerPrinter(integers_, program_, List::prediction, runtime_, prediction_, margin)
        .print_all(program_.prediction);
    IntegerPrinter(integers_, program_, List::interval, runtime_, interval_, margin)
        .print_all(program_.interval);
    runtime_.PredictionSteps = prediction_.steps;
    runtime_.IntervalSteps = interval_.steps;
  }

  /// On other samples than those that chose the scales. The end of a wide interval is measured
  /// against its distance from the prediction.
  double measured_error() const {
    const IntegerSamples samples = integers_.samples(is_table_ ? 4096 : 2048, 1);
    const Array<double> y = model().predict(samples.values);
    const Interval ends =
        model().has_intervals() ? model().interval(samples.values, level_) : Interval{};
    double largest = 0;
    const auto compare = [&](const std::int32_t* found, const Array<double>& exact, std::size_t r) {
      for (std::size_t k = 0; k < program_.outputs; ++k) {
        const IntegerOutput& output = integers_.outputs()[k];
        const IntegerScale& scale = output.scale;
        const double saturated =
            std::clamp(exact(r, k), scale.real(scale.low), scale.real(scale.high));
        const double variation =
            std::max(output.variation_at(saturated), std::abs(saturated - y(r, k)));
        const double error = std::abs(scale.real(found[k]) - saturated) / variation;
        largest = std::isnan(largest) || error <= largest ? largest : error;
      }
    };
    for (std::size_t r = 0; r < samples.rows(); ++r) {
      compare(predict(samples.row(r)).data(), y, r);
      if (model().has_intervals()) {
        const std::vector<std::int32_t> found = interval(samples.row(r));
        compare(found.data(), ends.lower, r);
        compare(&found[program_.outputs], ends.upper, r);
      }
    }
    return largest;
  }

  IntegerInterface integers_;
  Program program_;
  double level_;
  IntegerRuntime runtime_;
  IntegerList prediction_;
  IntegerList interval_;
  Words range_;
  bool is_table_ = false;
  double error_ = 0;
};

}  // namespace bpnn::detail
