// Every call on a fitted model, for a small and a large table of simulated data. Times are those of
// all threads together.

#include <bpnn/io/c_export.hpp>
#include <bpnn/io/model_file.hpp>
#include <map>
#include <sstream>

#ifdef BPNN_HAS_ONNX
#include <bpnn/io/onnx_export.hpp>
#endif

#include "workload.hpp"

namespace {

/// Half as many columns matter as there are, by steps and by curves, and the noise varies.
bpnn::Dataset simulated(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  bpnn::Random random(seed);
  bpnn::Dataset data{
      {}, xt::zeros<double>({rows, columns}), xt::zeros<double>({rows, std::size_t{1}})};
  for (std::size_t r = 0; r < rows; ++r) {
    const std::span<double> x(&data.inputs(r, 0), columns);
    std::ranges::generate(x, [&] { return random.normal(); });
    data.targets(r, 0) = (x[0] > 0 ? 0.5 : 0.2) * random.normal();
    for (std::size_t c = 0; c < columns / 2; ++c) {
      data.targets(r, 0) += c % 2 == 0 ? std::sin(2 * x[c]) : (x[c] > 0.3 ? x[c - 1] : 0);
    }
  }
  return data;
}

struct Scene {
  bpnn::Model model;
  bpnn::Dataset later;  // as many rows as the model was fitted to
};

/// The arguments are the rows and the columns. Each size is fitted once, when it is first needed.
const Scene& scene_of(const benchmark::State& state) {
  static std::map<std::int64_t, Scene> scenes;
  const auto rows = static_cast<std::size_t>(state.range(0));
  const auto columns = static_cast<std::size_t>(state.range(1));
  if (!scenes.contains(state.range(0))) {
    scenes.emplace(state.range(0), Scene{bpnn::fit(simulated(rows, columns, 1)).model,
                                         simulated(rows, columns, 2)});
  }
  return scenes.at(state.range(0));
}

template <class Call>
void add(const char* name, benchmark::TimeUnit unit, Call call) {
  const auto run = [call](benchmark::State& state) {
    const Scene& scene = scene_of(state);
    auto timed = call(scene.model, scene.later);
    for ([[maybe_unused]] auto iteration : state) {
      timed();
    }
    state.counters["parameters"] = static_cast<double>(scene.model.parameter_count());
  };
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps it
  benchmark::RegisterBenchmark(name, run)
      ->Args({300, 4})
      ->Args({5000, 16})
      ->MeasureProcessCPUTime()
      ->Unit(unit);
}

/// `call(model, x)` for one row after another.
template <class Call>
void add_for_one_row(const char* name, Call call) {
  add(name, benchmark::kMicrosecond, [call](const bpnn::Model& model, const bpnn::Dataset& data) {
    return [&model, &data, call, row = std::size_t{0}]() mutable {
      row = (row + 1) % data.rows();
      benchmark::DoNotOptimize(call(model, std::span(&data.inputs(row, 0), model.inputs())));
    };
  });
}

/// `call(model, data)` for the whole table.
template <class Call>
void add_for_table(const char* name, Call call) {
  add(name, benchmark::kMillisecond, [call](const bpnn::Model& model, const bpnn::Dataset& data) {
    return [&model, &data, call] { benchmark::DoNotOptimize(call(model, data)); };
  });
}

/// `write(model, stream)`.
template <class Write>
void add_writer(const char* name, Write write) {
  add_for_table(name, [write](const bpnn::Model& model, const bpnn::Dataset& /*data*/) {
    std::ostringstream out;
    write(model, out);
    return out.tellp();
  });
}

void add_all() {
  using bpnn::Dataset;
  using bpnn::Model;
  using Row = std::span<const double>;
  add_for_one_row("model_predict_row", [](const Model& model, Row x) {
    std::array<double, 1> y{};
    model.predict(x, y);
    return y[0];
  });
  add_for_one_row("model_jacobian_row",
                  [](const Model& model, Row x) { return model.jacobian(x); });
  add_for_one_row("model_interval_row",
                  [](const Model& model, Row x) { return model.interval(x); });
  add_for_one_row("explain_row", [](const Model& model, Row x) { return bpnn::explain(model, x); });
  add_for_table("model_predict",
                [](const Model& model, const Dataset& data) { return model.predict(data.inputs); });
  add_for_table("model_jacobian", [](const Model& model, const Dataset& data) {
    return model.jacobian(data.inputs);
  });
  add_for_table("model_interval", [](const Model& model, const Dataset& data) {
    return model.interval(data.inputs);
  });
  add_for_table("evaluate", [](const Model& model, const Dataset& data) {
    return bpnn::evaluate(model, data);
  });
  add_for_table("importance", [](const Model& model, const Dataset& data) {
    return bpnn::importance(model, data);
  });
  add_for_table("partial_dependence", [](const Model& model, const Dataset& data) {
    return bpnn::partial_dependence(model, data, 0);
  });
  add("refit", benchmark::kMillisecond, [](const Model& model, const Dataset& data) {
    return [&model, few = simulated(data.rows() / 10, model.inputs(), 3)] {
      benchmark::DoNotOptimize(bpnn::refit(model, few, {.threads = 1}));
    };
  });
  add_writer("save", [](const Model& model, std::ostream& out) { bpnn::save(model, out); });
  add("load_model", benchmark::kMillisecond, [](const Model& model, const Dataset& /*data*/) {
    std::ostringstream out;
    bpnn::save(model, out);
    return [content = out.str()] {
      std::istringstream in(content);
      benchmark::DoNotOptimize(bpnn::load_model(in));
    };
  });
  add_writer("export_c", [](const Model& model, std::ostream& out) { bpnn::export_c(model, out); });
#ifdef BPNN_HAS_ONNX
  add_writer("export_onnx",
             [](const Model& model, std::ostream& out) { bpnn::export_onnx(model, out); });
#endif
}

}  // namespace

int main(int count, char** arguments) {
  benchmark::Initialize(&count, arguments);
  if (benchmark::ReportUnrecognizedArguments(count, arguments)) {
    return 1;
  }
  add_all();
  benchmark::RunSpecifiedBenchmarks();
}
