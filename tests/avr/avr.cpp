// Builds exported models for an ATmega328P, the processor of an Arduino Uno, and runs them in
// simavr. It prints the figures that docs/deploying.md gives.

#include <bit>
#include <bpnn/io/c_export.hpp>
#include <iostream>

#include "../support/integers.hpp"

namespace {

const std::string avr_gcc =
    "avr-gcc -mmcu=atmega328p -Os -Wall -Wextra -pedantic -Wdouble-promotion -Werror -I. ";

constexpr std::size_t sensor_numbers = 8;
constexpr std::size_t sensor_inputs = sensor_numbers + 3;

/// About 1000 parameters, and every step for a number: 8 numbers with lookup tables, a category,
/// and a network for the noise.
bpnn::Model sensor_model(bpnn::AnyActivation hidden) {
  bpnn::Random random(1);
  bpnn::ModelParts parts{sensor_inputs, 1, {}};
  bpnn::Encoder encoder{{}, {{0, 30, 0.1, true}}};
  for (std::size_t i = 0; i < sensor_inputs; ++i) {
    encoder.inputs.push_back({i});
  }
  for (std::size_t i = 0; i < sensor_numbers; ++i) {
    const bpnn::LookupTable table{
        {-2, -1, -0.5, 0, 0.25, 0.5, 1, 2}, 2, values_of(random_matrix(8, 2, random))};
    encoder.inputs[i] = {i, i == 0 ? 1.0 : 5.0, 2, i == 0 ? 1.0 : 0.0, true, i == 1, table};
    parts.domain.push_back({i, 0, i == 1, 0, 5, 10});
  }
  parts.domain.push_back({sensor_numbers, 3});
  parts.members = {{encoder, random_mlp({encoder.features(), 17, 13, 1}, hidden, random), {1}}};
  const bpnn::Encoder noise{
      {{0, 5, 2, 0, true}, {2, 5, 2, 0, true}, {sensor_inputs, 30, 9, 0, true}},
      {{0, 0.05, 0.5, true}}};
  parts.uncertainty = {{{true, 0.01, 1, std::vector(parts.domain.size(), 0.1), {0.5, 1, 2}}},
                       {{noise, random_mlp({3, 4, 1}, bpnn::Tanh{}, random), {1}}},
                       0.5};
  return bpnn::Model(parts);
}

Matrix sensor_rows() {
  bpnn::Random random(2);
  Matrix rows = xt::zeros<double>({std::size_t{8}, sensor_inputs});
  for (std::size_t r = 0; r < rows.shape(0); ++r) {
    std::generate_n(&rows(r, 0), sensor_numbers,
                    [&] { return static_cast<float>(random.uniform(0, 10)); });
    rows(r, sensor_numbers + r % 3) = r == 4 ? 0 : 1;
  }
  rows(5, 1) = not_a_number;
  rows(6, 2) = not_a_number;
  rows(7, 3) = 25;
  return rows;
}

struct Footprint {
  double flash;
  double ram;
};

/// What a whole program that makes these calls needs.
Footprint footprint(const Folder& folder, const std::string& calls) {
  folder.write(
      "size.c",
      "#include \"model.h\"\nint main(void) {\n"
      "  model_real x[model_INPUTS], y[model_OUTPUTS], *volatile in = x, *volatile out = y;\n"
      "  int result = 0;\n" +
          calls + "\n  return result;\n}\n");
  const Outcome sizes =
      folder.succeed(avr_gcc +
                     "-std=c99 size.c -lm -o size.elf && avr-size size.elf | "
                     "awk 'NR == 2 { print \"flash=\" $1 + $2, \"ram=\" $2 + $3 }'");
  return {sizes.number("flash="), sizes.number("ram=")};
}

std::string every_call(const bpnn::Model& model) {
  return std::string(
             "model_predict(in, out); result = model_outside_range(in) + model_self_test();") +
         (model.has_intervals() ? "model_interval(in, out, out);" : "");
}

Outcome run_in_simavr(const Folder& folder, const std::string& firmware) {
  return folder.succeed(
      avr_gcc + "-std=c99 '" BPNN_SOURCE "/tests/avr/" + firmware +
      "' -lm -o run.elf && timeout 60 simavr -m atmega328p -f 16000000 run.elf 2>&1");
}

Outcome run_on_avr(const Folder& folder, const Matrix& rows) {
  std::ostringstream code;
  code << std::setprecision(9) << "static const float rows[][model_INPUTS] PROGMEM = {";
  for (std::size_t r = 0; r < rows.shape(0); ++r) {
    code << '{';
    for (const double value : row_of(rows, r)) {
      (std::isnan(value) ? code << "NAN" : code << value) << ',';
    }
    code << "},\n";
  }
  folder.write("rows.h", code.str() + "};\n");
  return run_in_simavr(folder, "firmware.c");
}

std::vector<double> floats(const Outcome& run, const char* label) {
  std::vector<double> values = run.numbers(label);
  for (double& value : values) {
    value = std::bit_cast<float>(static_cast<std::int32_t>(value));
  }
  return values;
}

struct Measured {
  Footprint predict;
  Footprint all;
  Outcome run;

  double most_cycles() const { return std::ranges::max(run.numbers("predict_cycles=")); }
};

/// Measures the model.h of the folder, and checks the export's own account of it.
Measured measure(const Folder& folder, const bpnn::Model& model, const bpnn::ExportSize& size,
                 const Outcome& run) {
  Measured measured{footprint(folder, "model_predict(in, out);"),
                    footprint(folder, every_call(model)), run};
  CHECK(run.number("self_test=") == 1);
  CHECK(measured.all.ram == 0);
  CHECK(std::abs(static_cast<double>(size.flash) / measured.predict.flash - 1) < 0.15);
  CHECK(std::abs(static_cast<double>(size.full_flash) / measured.all.flash - 1) < 0.15);
  CHECK(std::abs(static_cast<double>(size.cycles) / measured.most_cycles() - 1) < 0.3);
  CHECK(run.number("stack=") <= static_cast<double>(size.stack));
  CHECK(run.number("stack=") > static_cast<double>(size.stack) / 2);
  return measured;
}

Measured check_on_device(const bpnn::Model& model, const Matrix& rows) {
  const Folder folder;
  const bpnn::ExportSize size = bpnn::export_c(model, folder / "model.h", {"model", true});
  const Outcome run = run_on_avr(folder, rows);
  CHECK(relative_gap(floats(run, "y="), model.predict(rows)) < 1e-4);
  CHECK(gap(run.numbers("outside="), model.outside_range(rows)) == 0);
  if (model.has_intervals()) {
    CHECK(relative_gap(floats(run, "lower="), model.interval(rows).lower) < 1e-4);
    CHECK(relative_gap(floats(run, "upper="), model.interval(rows).upper) < 1e-4);
  }
  return measure(folder, model, size, run);
}

/// The device must give the same bits as the host. Without `rows`, it takes usual and extreme ones.
Measured check_integers_on_device(const bpnn::Model& model, IntegerRows rows = {}) {
  const Folder folder;
  const bpnn::ExportSize size = bpnn::export_c(model, folder / "model.h", {.integer = true});
  const bpnn::detail::IntegerModel fixed(model, 0.95);
  rows = rows.empty() ? integer_rows(fixed, 40) : rows;
  folder.write("rows.h",
               "static const int32_t rows[][model_INPUTS] PROGMEM = " + c_rows(rows) + ";\n");
  const Outcome run = run_in_simavr(folder, "integer_firmware.c");
  CHECK(run.numbers("y=") == integer_results(fixed, rows));
  // Placing the constants by hand takes the plain C in place of the assembly.
  const std::string header = contents(folder / "model.h");
  folder.write(
      "model.h",
      "#include <avr/pgmspace.h>\n#define BPNN_FLASH PROGMEM\n#define BPNN_READ_FLASH memcpy_P\n" +
          header);
  CHECK(run_in_simavr(folder, "integer_firmware.c").numbers("y=") == run.numbers("y="));
  folder.write("model.h", header);
  Measured measured = measure(folder, model, size, run);
  CHECK_FALSE(contains(folder.succeed("avr-nm size.elf").out, "sf3"));  // as in __addsf3
  return measured;
}

}  // namespace

TEST_CASE("1000 parameters fit an ATmega328P in 9000 bytes, and predict as on the host") {
  for (const auto hidden : std::initializer_list<bpnn::AnyActivation>{bpnn::Relu{}, bpnn::Tanh{}}) {
    const bpnn::Model model = sensor_model(hidden);
    REQUIRE(model.parameter_count() >= 1000);
    const auto [predict, all, run] = check_on_device(model, sensor_rows());
    CHECK(predict.flash <= 9000);
    CHECK(predict.flash < all.flash - 1000);
    std::cout << hidden.name() << ", " << model.parameter_count()
              << " parameters: " << predict.flash << " bytes of flash, " << all.flash
              << " with every function, " << all.ram << " of static RAM, " << run.number("stack=")
              << " of stack; at most " << std::ranges::max(run.numbers("predict_cycles="))
              << " cycles to predict and " << std::ranges::max(run.numbers("interval_cycles="))
              << " for an interval\n";
  }
}

TEST_CASE("in integers, 1000 parameters take under 85,000 cycles") {
  for (const auto hidden : std::initializer_list<bpnn::AnyActivation>{bpnn::Relu{}, bpnn::Tanh{}}) {
    const Measured measured = check_integers_on_device(sensor_model(hidden));
    CHECK(measured.most_cycles() <= 85'000);
    CHECK(measured.predict.flash <= 5500);
    std::cout << hidden.name() << " in integers: " << measured.predict.flash << " bytes of flash, "
              << measured.all.flash << " with every function, " << measured.run.number("stack=")
              << " of stack; at most " << measured.most_cycles() << " cycles to predict\n";
  }
}

TEST_CASE("a calibration of a 10-bit input takes under 600 cycles at every count") {
  IntegerRows counts;
  for (std::int32_t count = 0; count < 1024; ++count) {
    counts.push_back({count});
  }
  const Measured measured = check_integers_on_device(calibration_model(), counts);
  CHECK(measured.most_cycles() <= 600);
  std::cout << "calibration: " << measured.predict.flash << " bytes of flash, "
            << measured.all.flash << " with every function, " << measured.run.number("stack=")
            << " of stack; at most " << measured.most_cycles() << " cycles to predict\n";
}

TEST_CASE("bounds hold on the device, and cost the flash that the export says") {
  const bpnn::Model free = sensor_model(bpnn::Relu{});
  bpnn::ModelParts parts = free.parts();
  parts.bounds = {{29.9, 30.1}};
  const bpnn::Model bounded(parts);
  const Measured measured = check_on_device(bounded, sensor_rows());
  for (const char* const label : {"y=", "lower=", "upper="}) {
    check_within_bounds(floats(measured.run, label), bounded);
  }
  const Folder folder;
  const auto stated = [&](const bpnn::Model& model) {
    return static_cast<double>(bpnn::export_c(model, folder / "model.h", {"model", true}).flash);
  };
  const double stated_with = stated(bounded);
  const double stated_cost = stated_with - stated(free);
  const double cost = measured.predict.flash - footprint(folder, "model_predict(in, out);").flash;
  CHECK(std::abs(stated_cost / cost - 1) < 0.3);
  std::cout << "bounds: " << cost << " bytes of flash\n";
}

TEST_CASE("random models predict on the device as on the host") {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    INFO(seed);
    RandomModel random(seed);
    if (random.model().has_range()) {
      check_on_device(random.model(), random.rows(10));
      check_integers_on_device(random.model());
    }
  }
}

TEST_CASE("the header is C++ for Arduino too, and names the remedy where it cannot work") {
  const Folder folder;
  folder.write("sketch.cpp",
               "#include \"model.h\"\nint main() { return model_self_test() ? 0 : 1; }\n");
  const std::string build = avr_gcc + "-std=gnu++11 sketch.cpp -lm -o sketch.elf";
  bpnn::export_c(sensor_model(bpnn::Gelu{}), folder / "model.h", {.single_precision = true});
  folder.succeed(build);
  bpnn::export_c(sensor_model(bpnn::Gelu{}), folder / "model.h", {.integer = true});
  folder.succeed(build + " -Wconversion");
  folder.succeed(build + " -O0");

  bpnn::export_c(sensor_model(bpnn::Relu{}), folder / "model.h");
  CHECK(contains(folder.run(build).errors, "again with --float"));

  bpnn::Random random(1);
  const bpnn::Model large(random_mlp({100, 100, 1}, bpnn::Relu{}, random));
  bpnn::export_c(large, folder / "model.h", {.single_precision = true});
  CHECK(contains(folder.run(build).errors, "too large for an AVR"));
}
