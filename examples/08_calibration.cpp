// Calibrating a thermistor: from noisy readings to a temperature, with an interval and a slope.

#include <bpnn/bpnn.hpp>
#include <iostream>

#include "support/results.hpp"

namespace {

/// What a 12-bit converter reads across the thermistor of a voltage divider.
double counts_at(double celsius) {
  const double ratio = std::exp(3950 * (1 / (celsius + 273.15) - 1 / 298.15));
  return 4095 * ratio / (1 + ratio);
}

struct Readings {
  std::vector<double> counts;
  std::vector<double> celsius;  // by a reference thermometer, good to half a degree
};

Readings measure(std::size_t count, bpnn::Random& random) {
  Readings readings;
  for (std::size_t i = 0; i < count; ++i) {
    const double celsius = random.uniform(-10, 80);
    readings.counts.push_back(std::round(counts_at(celsius) + 2 * random.normal()));
    readings.celsius.push_back(celsius + 0.5 * random.normal());
  }
  return readings;
}

}  // namespace

int main(int argc, char** argv) try {
  std::size_t count = 150;
  const auto [seed, folder] = example::parse_experiment(
      argc, argv, "Calibrates a simulated thermistor.", {{"--samples", &count, "Readings to fit"}});
  bpnn::Random random(seed);
  const Readings seen = measure(count, random);

  // Raw units in, raw units out, and nothing to tune.
  const auto [model, summary] = bpnn::fit(seen.counts, seen.celsius, {.seed = seed});
  std::cout << summary << '\n';

  const auto [low, high] = model.interval({2000}, 0.95);
  std::cout << "2000 counts mean " << model.predict({2000})(0) << " C (95%: " << low(0) << " to "
            << high(0) << "), at " << model.jacobian({2000})(0, 0) << " C a count\n";
  std::cout << "100 counts are " << (model.outside_range({100})[0] ? "outside" : "inside")
            << " the calibrated range\n";

  // Does the interval keep its promise on new readings?
  const Readings fresh = measure(2000, random);
  const auto [lower, upper] = model.interval(fresh.counts, 0.95);
  double covered = 0;
  for (std::size_t i = 0; i < fresh.celsius.size(); ++i) {
    covered += lower(i, 0) <= fresh.celsius[i] && fresh.celsius[i] <= upper(i, 0) ? 1 : 0;
  }
  std::cout << "the 95% interval covers " << covered / 20 << "% of new readings\n";

  const auto x = example::column(counts_at(80), counts_at(-10), 200);
  const auto curve = model.predict(x);
  example::plot(folder / "calibration", {"Thermistor calibration", "counts", "degrees Celsius"},
                {{"model", x, curve},
                 {"training points", seen.counts, seen.celsius, example::Style::points}});

  // The band is too thin to see on that scale, so draw it about the curve.
  const bpnn::Interval band = model.interval(x, 0.95);
  example::Values misses = model.predict(seen.counts);
  std::ranges::transform(seen.celsius, misses, misses.begin(), std::minus());
  example::plot(folder / "calibration_band",
                {"Thermistor calibration", "counts", "degrees from the model"},
                {{"95% interval", x, band.lower - curve, example::Style::band, band.upper - curve},
                 {"training points", seen.counts, misses, example::Style::points}});
} catch (const std::exception& error) {
  return example::fail(error);
}
