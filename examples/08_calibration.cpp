// Teaches: calibrating a sensor with `bpnn::fit`, which chooses and trains the networks itself. It
// shows a monotonic input, prediction intervals, the range check, and `bpnn::refit`.
//
//     calibration
//
// Expect a 95% interval that contains about 95% of new readings, and is widest at the hot end,
// where the thermistor is least sensitive. On a second thermistor the model is about 2 degrees off,
// until `refit` adapts it with 15 readings. The plots are in results/.

#include <bpnn/bpnn.hpp>
#include <iostream>

#include "support/results.hpp"

namespace {

/// What a 12-bit converter reads across the thermistor of a voltage divider. `resistance` is 1 for
/// a thermistor of exactly the nominal value.
double counts_at(double celsius, double resistance = 1) {
  const double ratio = resistance * std::exp(3950 * (1 / (celsius + 273.15) - 1 / 298.15));
  return 4095 * ratio / (1 + ratio);
}

struct Readings {
  std::vector<double> counts;   // with the converter's noise
  std::vector<double> celsius;  // by a reference thermometer
};

Readings measure(std::size_t count, bpnn::Random& random, double resistance = 1) {
  Readings readings;
  for (std::size_t i = 0; i < count; ++i) {
    const double celsius = random.uniform(-10, 80);
    readings.counts.push_back(std::round(counts_at(celsius, resistance) + 12 * random.normal()));
    readings.celsius.push_back(celsius + 0.1 * random.normal());
  }
  return readings;
}

/// The errors on readings that the model did not train on.
bpnn::TargetErrors test(const bpnn::Model& model, const Readings& readings) {
  return bpnn::evaluate(model, readings.counts, readings.celsius).targets[0];
}

void draw(const bpnn::Model& model, const Readings& seen, const std::filesystem::path& folder) {
  const auto x = example::column(counts_at(80), counts_at(-10), 200);
  const auto curve = model.predict(x);
  example::plot(folder / "calibration", {"Thermistor calibration", "counts", "degrees Celsius"},
                {{"model", x, curve},
                 {"training points", seen.counts, seen.celsius, example::Style::points}});

  // The interval is too thin to see on that scale, so subtract the curve from everything.
  const bpnn::Interval band = model.interval(x, 0.95);
  example::Values residuals = model.predict(seen.counts);
  std::ranges::transform(seen.celsius, residuals, residuals.begin(), std::minus());
  example::plot(folder / "calibration_band",
                {"Thermistor calibration", "counts", "measured minus predicted, in degrees"},
                {{"95% interval", x, band.lower - curve, example::Style::band, band.upper - curve},
                 {"training points", seen.counts, residuals, example::Style::points}});
}

}  // namespace

int main(int argc, char** argv) try {
  std::size_t count = 400;
  const auto [seed, folder] = example::parse_experiment(
      argc, argv, "Calibrates a simulated thermistor.", {{"--samples", &count, "Readings to fit"}});
  bpnn::Random random(seed);
  const Readings seen = measure(count, random);

  // More counts always mean a lower temperature. With -1 for that input the curve can never rise,
  // even beyond the data.
  const auto [model, summary] =
      bpnn::fit(seen.counts, seen.celsius, {.seed = seed, .monotonic = {-1}});
  std::cout << summary << "\n\n";

  // One count is more degrees at the ends of the range, and the interval follows that noise.
  for (const int counts : {2000, 500}) {
    const auto [low, high] = model.interval({counts}, 0.95);
    std::cout << counts << " counts mean " << model.predict({counts})(0) << " C, interval width "
              << high(0) - low(0) << " C, slope " << model.jacobian({counts})(0, 0) << " C/count\n";
  }
  std::cout << "the 95% interval covers "
            << 100 * test(model, measure(2000, random)).coverage.value_or(0)
            << "% of new readings\n";

  // A shorted thermistor reads near 0. The model still predicts, so ask whether to trust it.
  std::cout << "100 counts are " << (model.outside_range({100})[0] ? "outside" : "inside")
            << " the calibrated range\n";

  // Another thermistor has 10% more resistance. A few readings adapt the curve to it.
  const Readings few = measure(15, random, 1.1);
  const bpnn::Model adapted = bpnn::refit(model, few.counts, few.celsius, {.seed = seed}).model;
  const Readings later = measure(2000, random, 1.1);
  std::cout << "second thermistor: RMSE before refit " << test(model, later).rmse
            << " C, after refit " << test(adapted, later).rmse << " C\n";

  draw(model, seen, folder);
} catch (const std::exception& error) {
  return example::fail(error);
}
