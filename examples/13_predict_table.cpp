// Runs a saved model over a table, and writes one CSV row for each of its rows.
//
//     predict_table model.json new.csv > predictions.csv

#include <bpnn/io/model_file.hpp>
#include <iostream>

#include "support/csv.hpp"
#include "tables/columns.hpp"

namespace {

using example::csv_number;
using example::csv_text;

/// A model that has no names takes the columns in order.
std::vector<example::Source> match_columns(const bpnn::Model& model, const bpnn::Table& table) {
  std::vector<example::Source> sources;
  for (const bpnn::Column& input : model.names().inputs) {
    sources.push_back({input, example::column_named(table, input.name)});
  }
  if (sources.empty() && table.columns() != model.inputs()) {
    throw std::invalid_argument("the model has no column names, so the table must have exactly " +
                                std::to_string(model.inputs()) + " columns");
  }
  for (std::size_t c = 0; model.names().inputs.empty() && c < table.columns(); ++c) {
    sources.push_back({{example::name_of(table, c)}, c});
  }
  return sources;
}

std::vector<std::string> headings(const bpnn::Model& model) {
  const auto target = [&](std::size_t k) {
    return model.names().targets.empty() ? "output " + std::to_string(k + 1)
                                         : model.names().targets[k];
  };
  std::vector<std::string> all;
  for (std::size_t k = 0; k < (model.classes().empty() ? model.outputs() : 1); ++k) {
    all.push_back(target(k));
    if (model.has_intervals()) {
      all.insert(all.end(), {target(k) + " lower", target(k) + " upper"});
    }
  }
  for (const std::string& label : model.classes()) {
    all.push_back("probability of " + label);
  }
  return all;
}

/// The fields under the `headings`, and the mark for the training range.
std::string prediction(const bpnn::Model& model, const std::vector<double>& x, double level) {
  std::string fields = model.classes().empty() ? "" : csv_text(model.classify(x)[0]) + ',';
  const auto y = model.predict(x);
  const auto bounds = model.has_intervals() ? model.interval(x, level) : bpnn::Interval{};
  for (std::size_t k = 0; k < model.outputs(); ++k) {
    fields += csv_number(y(k)) + ',';
    if (model.has_intervals()) {
      fields += csv_number(bounds.lower(k)) + ',' + csv_number(bounds.upper(k)) + ',';
    }
  }
  return fields + (!model.has_range() ? "" : model.outside_range(x)[0] ? "yes" : "no");
}

}  // namespace

int main(int argc, char** argv) try {
  std::string model_file;
  std::string input;
  double level = 0.95;
  example::TableArguments reading;
  std::vector<example::Option> arguments{
      {"model", &model_file, "A model file"},
      {"table", &input, "Delimited text with the model's columns, in any order"},
      {"--level", &level, "The share of measurements that the intervals should hold"}};
  reading.add_to(arguments);
  example::parse(argc, argv, "Writes a model's predictions for a table, as CSV.", arguments);

  const bpnn::Model model = bpnn::load_model(model_file);
  const bpnn::Table table = reading.read(input);
  const auto sources = match_columns(model, table);
  const auto names = headings(model);

  std::string csv;  // written at the end, so that an error leaves no half of a result
  for (const std::string& name : names) {
    csv += csv_text(name) + ',';
  }
  csv += "\"outside range\",\"message\"\n";
  example::RowMessages messages;
  for (std::size_t r = 0; r < table.rows(); ++r) {
    std::vector<double> x;
    const std::string problem = example::encode_row(table, r, sources, x);
    if (problem.empty()) {
      csv += prediction(model, x, level) + ",\n";
    } else {
      csv += std::string(names.size() + 1, ',') + csv_text(problem) + '\n';
      messages.add(table.line(r), problem);
    }
  }
  messages.finish("without a prediction");
  if (!(std::cout << csv << std::flush)) {
    throw std::runtime_error("cannot write the predictions");
  }
} catch (const std::exception& error) {
  return example::fail(error);
}
