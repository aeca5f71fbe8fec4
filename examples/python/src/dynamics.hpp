// fit_dynamics, its model and the state for a control loop.
#pragma once

#include "fitting.hpp"

namespace binding {

inline nb::dict fields_of(const bpnn::DynamicsSummary& summary) {
  nb::dict fields;
  fields["text"] = summary.text();
  fields["notices"] = summary.notices;
  fields["free_run"] = summary.error.free_run;
  fields["linear_free_run"] = summary.error.linear_free_run;
  fields["one_step"] = summary.error.one_step;
  fields["linear_one_step"] = summary.error.linear_one_step;
  fields["coverage"] = summary.coverage;
  fields["dead_times"] = summary.dead_times;
  fields["cut_short"] = summary.cut_short;
  return fields;
}

inline void add_dynamics(nb::module_& module) {
  // A state changes, so its calls keep the GIL, which lets only one thread at it.
  using State = bpnn::DynamicState;
  nb::class_<State>(module, "DynamicState")
      .def(nb::init<const State&>())
      .def("step",
           [](State& state, const Array& u) {
             const std::span<const double> y = state.step(u);
             return std::vector(y.begin(), y.end());
           })
      .def("correct", [](State& state, const Array& y) { state.correct(y); })
      .def("simulate", [](const State& state, const Array& u) { return state.simulate(u); })
      .def("jacobian", [](const State& state, const Array& u) { return state.jacobian(u); })
      .def("interval", [](const State& state, const Array& u, double level) {
        return ends_of(state.interval(u, level));
      });

  using System = bpnn::DynamicModel;
  nb::class_<System>(module, "DynamicModel")
      .def_prop_ro("lags", &System::lags)
      .def(
          "simulate",
          [](const System& system, const Array& u, const Array& y) {
            return system.simulate(u, y);
          },
          WithoutGil())
      .def(
          "interval",
          [](const System& system, const Array& u, const Array& y, double level) {
            return ends_of(system.interval(u, y, level));
          },
          WithoutGil())
      .def("start",
           [](const System& system, const Array& u, const Array& y) { return system.start(u, y); })
      .def("save", [](const System& system, const Path& path) { bpnn::save(system, path); })
      .def("export_c",
           [](const System& system, const Path& path, std::string name, bool single_precision) {
             return bpnn::export_c(system, path, {std::move(name), single_precision});
           })
      .def("__getstate__", file_text<System>)
      .def("__setstate__", [](System* system, const std::string& text) {
        std::istringstream in(text);
        new (system) System(bpnn::load_dynamics(in));
      });

  module.def("load_dynamics", [](const Path& path) { return bpnn::load_dynamics(path); });

  nb::class_<bpnn::Record>(module, "Record").def(nb::init<Array, Array>());

  using Options = bpnn::DynamicsOptions;
  nb::class_<Options>(module, "DynamicsOptions")
      .def(nb::init())
      .def_rw("output_lags", &Options::output_lags)
      .def_rw("input_lags", &Options::input_lags)
      .def_rw("dead_times", &Options::dead_times)
      .def_rw("seed", &Options::seed)
      .def_rw("threads", &Options::threads)
      .def_rw("time_budget", &Options::time_budget);

  module.def("fit_dynamics",
             [](const std::vector<bpnn::Record>& records, const Options& options, Run& run) {
               const bpnn::DynamicsFit fit = [&] {
                 const nb::gil_scoped_release others_may_run;
                 return bpnn::fit_dynamics(records, run.watching(options));
               }();
               return std::pair(fit.model, fields_of(fit.summary));
             });
}

}  // namespace binding
