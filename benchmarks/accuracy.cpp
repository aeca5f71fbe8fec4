// The accuracy and time of `fit` with its defaults, on public data and on large made-up data.

#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <bpnn/bpnn.hpp>
#include <bpnn/io/table.hpp>
#include <iostream>

#include "tables.hpp"

namespace {

namespace fs = std::filesystem;
using Array = bpnn::Array<double>;

template <class Work>
double seconds_for(Work work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

std::vector<std::size_t> sequence(std::size_t first, std::size_t count) {
  std::vector<std::size_t> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

Array pick(const Array& all, const std::vector<std::size_t>& rows) {
  Array part = Array::from_shape({rows.size(), all.shape(1)});
  bpnn::detail::gather(all.data(), all.shape(1), rows, part.data());
  return part;
}

double squared_error(const Array& predicted, const Array& actual) {
  return std::transform_reduce(actual.begin(), actual.end(), predicted.begin(), 0.0, std::plus(),
                               [](double a, double b) { return (a - b) * (a - b); });
}

double rmse(const Array& predicted, const Array& actual) {
  return std::sqrt(squared_error(predicted, actual) / static_cast<double>(actual.size()));
}

/// The target follows the inputs. Each line of the splits file lists one split's test rows.
void regression(const fs::path& folder, const std::string& name, const char* file,
                std::size_t inputs, const bpnn::FitOptions& options) {
  const bpnn::Table table = bpnn::read_table(folder / file);
  const Array x = table.numbers(sequence(0, inputs));
  const Array y = table.numbers({inputs});
  std::ifstream lines(folder / "splits" / (name + ".txt"));
  double splits = 0;
  double error = 0;
  double estimate = 0;
  double covered = 0;
  double slowest = 0;
  for (std::string line; std::getline(lines, line); ++splits) {
    std::istringstream numbers(line);
    const std::vector<std::size_t> test(std::istream_iterator<std::size_t>(numbers), {});
    std::vector<std::size_t> seen = sequence(0, table.rows());
    std::erase_if(seen, [&](std::size_t row) { return std::ranges::count(test, row) > 0; });
    std::optional<bpnn::Fit> fit;
    slowest = std::max(
        slowest, seconds_for([&] { fit = bpnn::fit(pick(x, seen), pick(y, seen), options); }));
    const auto& [model, summary] = fit.value();
    error += rmse(model.predict(pick(x, test)), pick(y, test));
    estimate += summary.error;
    const auto [lower, upper] = model.interval(pick(x, test), 0.95);
    for (std::size_t i = 0; i < test.size(); ++i) {
      const bool inside = lower(i, 0) <= y(test[i], 0) && y(test[i], 0) <= upper(i, 0);
      covered += inside ? 100 / static_cast<double>(test.size()) : 0;
    }
  }
  std::cout << name << ": test RMSE " << error / splits << " over " << splits
            << " splits, own estimate " << estimate / splits << ", 95% intervals cover "
            << covered / splits << "%, slowest fit " << slowest << " s" << std::endl;
}

void thyroid(const fs::path& folder, const bpnn::FitOptions& options) {
  const bpnn::Table table = bpnn::read_table(folder / "thyroid1.dt");
  const Array x = table.numbers(sequence(0, 21));
  std::vector<int> labels;
  for (std::size_t r = 0; r < table.rows(); ++r) {
    labels.push_back(static_cast<int>(table.number(r, 22) + 2 * table.number(r, 23)));
  }
  double wrong = 0;
  const double seconds = seconds_for([&] {
    const auto fit =
        bpnn::fit_classifier(pick(x, sequence(0, 5400)), std::span(labels).first(5400), options);
    const auto chosen = fit.model.classify<int>(pick(x, sequence(5400, 1800)));
    wrong = std::transform_reduce(chosen.begin(), chosen.end(), labels.begin() + 5400, 0,
                                  std::plus(), std::not_equal_to());
  });
  std::cout << "thyroid1: test error " << wrong / 18 << "%, " << seconds << " s" << std::endl;
}

void hahn(const fs::path& folder, const bpnn::FitOptions& options) {
  const bpnn::Table table = bpnn::read_table(folder / "Hahn1.dat", {.skip_lines = 60});
  const auto fit = bpnn::fit(table.numbers({1}), table.numbers({0}), options);
  std::cout << "Hahn1: residual sum of squares "
            << squared_error(fit.model.predict(table.numbers({1})), table.numbers({0}))
            << std::endl;
}

/// Friedman's first function, in which 5 of the inputs matter.
std::pair<Array, Array> friedman(std::size_t rows, std::size_t inputs, double noise,
                                 std::uint64_t seed) {
  bpnn::Random random(seed);
  std::pair data(Array::from_shape({rows, inputs}), Array::from_shape({rows, 1}));
  auto& [x, y] = data;
  std::ranges::generate(x.storage(), [&] { return random.uniform(); });
  for (std::size_t r = 0; r < rows; ++r) {
    y(r, 0) = 10 * std::sin(std::numbers::pi * x(r, 0) * x(r, 1)) +
              20 * std::pow(x(r, 2) - 0.5, 2) + 10 * x(r, 3) + 5 * x(r, 4) +
              noise * random.normal();
  }
  return data;
}

void simulated(std::size_t rows, std::size_t inputs, const bpnn::FitOptions& options) {
  const auto data = friedman(rows, inputs, 1, 1);
  const auto truth = friedman(10'000, inputs, 0, 2);
  double error = 0;
  const double seconds = seconds_for([&] {
    const auto fit = bpnn::fit(data.first, data.second, options);
    error = rmse(fit.model.predict(truth.first), truth.second);
  });
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::cout << rows << " rows of " << inputs << " inputs: " << seconds
            << " s, RMSE from the noiseless function " << error << ", peak memory "
            << usage.ru_maxrss / 1024 << " MiB for "
            << (rows * (inputs + 1) * sizeof(double) >> 20U) << " MiB of data" << std::endl;
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app("Measures the accuracy of bpnn::fit.");
  fs::path folder;
  std::vector<std::string> sets{"yacht",   "energy", "concrete", "wine",
                                "thyroid", "hahn",   "growth",   "large"};
  fs::path tables;
  bpnn::FitOptions options;
  app.add_option("--data", folder, "The folder of public data")->check(CLI::ExistingDirectory);
  app.add_option("--tables", tables, "Instead, compare with CatBoost on this folder of tables")
      ->check(CLI::ExistingDirectory);
  std::vector<std::string> only;
  app.add_option("--only", only, "Which of those tables (default: all)");
  app.add_option("--max-parameters", options.max_parameters, "For every fit");
  app.add_option("--sets", sets, "Which to run")->capture_default_str()->check(CLI::IsMember(sets));
  app.add_option("--effort", options.effort, "For every fit");
  app.add_option("--seed", options.seed, "For every fit");
  CLI11_PARSE(app, argc, argv);
  if (!tables.empty()) {
    compare_on_tables(tables, only, options);
    return 0;
  }

  const std::map<std::string, std::function<void()>> runs{
      {"yacht", [&] { regression(folder, "yacht", "yacht_hydrodynamics.data", 6, options); }},
      {"energy", [&] { regression(folder, "energy", "ENB2012_data.csv", 8, options); }},
      {"concrete", [&] { regression(folder, "concrete", "concrete.csv", 8, options); }},
      {"wine", [&] { regression(folder, "wine", "winequality-red.csv", 11, options); }},
      {"thyroid", [&] { thyroid(folder, options); }},
      {"hahn", [&] { hahn(folder, options); }},
      {"growth",
       [&] {
         simulated(10'000, 10, options);
         simulated(100'000, 10, options);
         simulated(10'000, 100, options);
       }},
      {"large", [&] { simulated(1'000'000, 10, options); }}};
  for (const std::string& name : sets) {
    runs.at(name)();
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
