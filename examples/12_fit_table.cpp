// Teaches: the whole way from a table to a deployed model. `bpnn::dataset` prepares the columns,
// `bpnn::fit` trains, and `bpnn::save` and the exports write the files.
//
//     fit_table examples/tables/adhesive.csv --target strength --export-c strength.h
//
// Expect a summary that opens with the held-out error, the model in model.json, and its plots in
// model_plots.png.

#include <bpnn/bpnn.hpp>
#include <bpnn/io/model_file.hpp>
#include <bpnn/io/table.hpp>
#include <iostream>

#include "tables/option_values.hpp"
#include "tables/outputs.hpp"
#include "tables/table_arguments.hpp"

namespace {

struct Arguments {
  std::string table;
  std::string test;
  std::string from;
  bpnn::DatasetOptions columns;
  bpnn::FitOptions fit{.progress = bpnn::Progress()};
  example::Outputs outputs;
  example::TableArguments reading;
};

Arguments parse(int argc, char** argv) {
  Arguments given;
  bpnn::DatasetOptions& columns = given.columns;
  bpnn::FitOptions& fit = given.fit;
  std::vector<std::size_t> layers;
  std::size_t seed = 0;
  std::string series;
  std::vector<std::string> bounds;
  std::vector<example::Option> options{
      {"table", &given.table,
       "A CSV or similar file, with one sample in each row, or - for standard input"},
      {"--target", &columns.targets, "A column to predict. Text gives a classifier"},
      {"--drop", &columns.drop, "A column to ignore"},
      {"--keep", &columns.keep, "A column to use as an input even if it looks like an identifier"},
      {"--categorical", &columns.categorical,
       "A column to use as categories even if it holds numbers"},
      {"--group", &columns.group,
       "A column, such as a patient, whose rows stay in one cross-validation fold"},
      {"--weight", &columns.weight, "A column of sample weights"},
      {"--time", &columns.time,
       "The column of dates or numbers in whose order unsorted rows are a series"},
      {"--series", &series,
       "yes if the rows are a series in time order, or no (default: recognise one)"},
      {"--bounds", &bounds,
       "The target's range, such as 0:1 or 0: or none (default: recognise 0, 1 and 100)"},
      {"--classify", &columns.classify, "Treat a numeric target as classes"},
      {"--drop-outliers", &columns.drop_outliers,
       "Leave out rows whose target is far beyond all the others"},
      {"--increasing", &fit.increasing,
       "A column with which the prediction may only rise (monotonic)"},
      {"--decreasing", &fit.decreasing, "A column with which the prediction may only fall"},
      {"--test", &given.test, "A second table, on which to measure the finished model's error"},
      {"--from", &given.from, "A model file to adapt to the table, instead of fitting a new model"},
      {"--layers", &layers,
       "The widths of the hidden layers, such as 16,16, or 0 for a linear model"},
      {"--max-parameters", &fit.max_parameters, "The most numbers that the model may store"},
      {"--networks", &fit.networks, "The most networks to average"},
      {"--effort", &fit.effort,
       "How much work to do: 0.2 for a quick look, or 10 for the most accurate model"},
      {"--time-budget", &fit.time_budget, "Roughly how many seconds the fit may take"},
      {"--threads", &fit.threads, "How many threads to use (default: every core)"},
      {"--seed", &seed, "The random seed; the same seed gives the same model (default 0)"}};
  given.outputs.add_to(options);
  given.reading.add_to(options);
  example::parse(
      argc, argv,
      "Fits a neural network model to a table, and saves it. Give a column by its name or "
      "by its number from 1, and repeat an option to give several.",
      options);
  fit.seed = seed;
  fit.series = example::yes_or_no("--series", series);
  std::ranges::transform(bounds, std::back_inserter(fit.bounds), example::bounds_from);
  if (!layers.empty()) {
    fit.layers = layers == std::vector<std::size_t>{0} ? std::vector<std::size_t>() : layers;
  }
  return given;
}

/// The table is freed on return, which leaves its memory to the fit.
bpnn::Dataset read_training_rows(Arguments& given, const std::optional<bpnn::Model>& old) {
  const bpnn::Table table = given.reading.read(given.table);
  for (auto* const constrained : {&given.fit.increasing, &given.fit.decreasing}) {
    for (std::string& column : *constrained) {
      column = bpnn::column_name(table, column);
      given.columns.keep.push_back(column);
    }
  }
  if (!given.columns.weight.empty()) {
    given.columns.weight = bpnn::column_name(table, given.columns.weight);
  }
  const example::Activity activity("preparing the columns");
  return old ? bpnn::dataset(table, old->schema(), given.columns)
             : bpnn::dataset(table, given.columns);
}

bpnn::Dataset read_test_rows(const Arguments& given, const bpnn::Schema& schema) {
  const bpnn::Table table = given.reading.read(given.test);
  bpnn::DatasetOptions options{schema.targets.empty() ? given.columns.targets : schema.targets};
  if (const std::string& weight = given.columns.weight; !weight.empty()) {
    try {
      options.weight = bpnn::column_name(table, weight);
    } catch (const bpnn::FileError&) {
      std::cerr << table.source() << " has no column " << weight << ", so its rows count equally\n";
    }
  }
  const example::Activity activity("preparing the columns");
  return bpnn::dataset(table, schema, options);
}

}  // namespace

int main(int argc, char** argv) try {
  Arguments given = parse(argc, argv);

  // All that can be checked is checked before the fit, so that a mistake costs no time.
  given.outputs.check_paths({given.table, given.test}, given.from);
  const auto old =
      given.from.empty() ? std::nullopt : std::optional(example::read_model(given.from));
  const bpnn::Dataset data = read_training_rows(given, old);
  const auto test =
      given.test.empty() ? std::nullopt : std::optional(read_test_rows(given, data.schema));
  given.outputs.check_exports(data);

  const bpnn::Fit fit = old ? bpnn::refit(*old, data, given.fit) : bpnn::fit(data, given.fit);

  // Printing comes last, since it ends the program if the reader of a pipe has gone.
  const auto [saved, refusal] = given.outputs.write(fit, data);
  std::cout << fit.summary << std::endl;
  if (test) {
    std::cout << "on the " << test->rows() << " test rows of " << example::input_name(given.test)
              << ":\n"
              << bpnn::evaluate(fit.model, *test) << '\n';
  }
  if (!(std::cout << saved).flush()) {
    throw std::runtime_error(
        "the model is saved, but its summary could not be written to standard output; check where "
        "that leads");
  }
  if (!refusal.empty()) {
    throw std::runtime_error(refusal);
  }
} catch (const std::exception& error) {
  return example::fail(error);
}
