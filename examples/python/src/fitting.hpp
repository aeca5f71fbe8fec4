// Fits a model to typed columns. The library's threads never call Python: they share a `Run`
// with the Python thread that waits for them.
#pragma once

#include <atomic>

#include "model.hpp"

namespace binding {

class Run {
 public:
  /// For `FitOptions` and `DynamicsOptions` alike.
  template <class Options>
  Options watching(Options options) {
    options.progress = [this](double done) { done_ = done; };
    options.should_stop = [this] { return should_stop_.load(); };
    return options;
  }

  double done() const { return done_; }
  void stop() { should_stop_ = true; }

  /// The library's progress bar as text, since a notebook shows only what Python writes.
  std::string bar(double done) {
    text_.str("");
    progress_(done);
    return text_.str();
  }

 private:
  std::atomic<double> done_ = 0;
  std::atomic<bool> should_stop_ = false;
  std::ostringstream text_;
  bpnn::Progress progress_{text_, true};
};

inline nb::dict fields_of(const bpnn::FitSummary& summary) {
  nb::dict importance;
  for (const bpnn::Importance::Entry& entry : summary.importance.columns) {
    importance[nb::cast(entry.name)] = entry.increase;
  }
  nb::dict fields;
  fields["text"] = summary.text();
  fields["notices"] = summary.notices;
  fields["error"] = summary.error;
  fields["linear_error"] = summary.linear_error;
  fields["block_error"] = summary.block_error;
  fields["known_group_error"] = summary.known_group_error;
  fields["importance"] = importance;
  fields["rows"] = summary.rows;
  fields["effective_rows"] = summary.effective_rows;
  fields["parameters"] = summary.parameters;
  fields["series"] = summary.series;
  fields["cut_short"] = summary.cut_short;
  fields["held_out_rows"] = summary.held_out_rows;
  fields["held_out_predictions"] = summary.held_out_predictions;
  return fields;
}

inline void add_options(nb::module_& module) {
  using bpnn::DatasetOptions;
  nb::class_<DatasetOptions>(module, "DatasetOptions")
      .def(nb::init())
      .def_rw("targets", &DatasetOptions::targets)
      .def_rw("drop", &DatasetOptions::drop)
      .def_rw("keep", &DatasetOptions::keep)
      .def_rw("categorical", &DatasetOptions::categorical)
      .def_rw("group", &DatasetOptions::group)
      .def_rw("weight", &DatasetOptions::weight)
      .def_rw("classify", &DatasetOptions::classify)
      .def_rw("drop_outliers", &DatasetOptions::drop_outliers)
      .def_rw("time", &DatasetOptions::time);

  nb::enum_<bpnn::Method>(module, "Method")
      .value("automatic", bpnn::Method::automatic)
      .value("levenberg_marquardt", bpnn::Method::levenberg_marquardt)
      .value("lbfgs", bpnn::Method::lbfgs)
      .value("adam", bpnn::Method::adam);

  nb::class_<bpnn::Bounds>(module, "Bounds").def(nb::init<double, double>());

  using bpnn::FitOptions;
  nb::class_<FitOptions>(module, "FitOptions")
      .def(nb::init())
      .def_rw("layers", &FitOptions::layers)
      .def_rw("method", &FitOptions::method)
      .def_rw("weight_decay", &FitOptions::weight_decay)
      .def_rw("networks", &FitOptions::networks)
      .def_rw("seed", &FitOptions::seed)
      .def_rw("threads", &FitOptions::threads)
      .def_rw("time_budget", &FitOptions::time_budget)
      .def_rw("max_parameters", &FitOptions::max_parameters)
      .def_rw("increasing", &FitOptions::increasing)
      .def_rw("decreasing", &FitOptions::decreasing)
      .def_rw("series", &FitOptions::series)
      .def_rw("bounds", &FitOptions::bounds)
      .def_rw("effort", &FitOptions::effort);
}

inline void add_fitting(nb::module_& module) {
  add_options(module);

  nb::class_<Run>(module, "Run")
      .def(nb::init())
      .def_prop_ro("done", &Run::done)
      .def("stop", &Run::stop)
      .def("bar", &Run::bar);

  using bpnn::Dataset;
  nb::class_<Dataset>(module, "Dataset")
      .def_ro("lines", &Dataset::lines)
      .def_prop_ro("targets", [](const Dataset& data) { return data.targets; })
      .def_prop_ro("has_classes", [](const Dataset& data) { return !data.schema.classes.empty(); });

  module.def(
      "dataset",
      [](Columns& columns, const bpnn::DatasetOptions& options) {
        return bpnn::dataset(std::move(columns.all), options);
      },
      WithoutGil());

  module.def("fit", [](const Dataset& data, const bpnn::FitOptions& options, Run& run) {
    const bpnn::Fit fit = [&] {
      const nb::gil_scoped_release others_may_run;
      return bpnn::fit(data, run.watching(options));
    }();
    return std::pair(Model{fit.model}, fields_of(fit.summary));
  });
}

}  // namespace binding
