// Teaches: predicting a whole table with a saved model. `bpnn::predict` does the work, and this
// file writes its answers as CSV.
//
//     predict_table model.json new.csv > predictions.csv
//
// Expect one row for each row of the table: the prediction with its interval, or the class with the
// probabilities, then whether the inputs are outside the training range, and a message.

#include <bpnn/io/model_file.hpp>
#include <bpnn/io/table.hpp>
#include <iostream>

#include "support/csv.hpp"
#include "tables/headings.hpp"
#include "tables/table_arguments.hpp"

namespace {

using example::csv_number;
using example::csv_text;

std::string header(const bpnn::Model& model) {
  std::string line;
  for (std::size_t k = 0; k < (model.classes().empty() ? model.outputs() : 1); ++k) {
    const std::string target = model.names().targets.empty() ? "output " + std::to_string(k + 1)
                                                             : model.names().targets[k];
    line += csv_text(target) + ',';
    if (model.has_intervals()) {
      line += csv_text(target + " lower") + ',' + csv_text(target + " upper") + ',';
    }
  }
  for (const std::string& label : model.classes()) {
    line += example::probability_heading(label) + ',';
  }
  return line + "\"outside range\",\"message\"\n";
}

std::string row(const bpnn::Model& model, const bpnn::Predictions& all, std::size_t r) {
  std::string line = all.labels.empty() ? "" : csv_text(all.labels[r]) + ',';
  for (std::size_t k = 0; k < model.outputs(); ++k) {
    line += csv_number(all.values(r, k)) + ',';
    if (model.has_intervals()) {
      line += csv_number(all.bounds.lower(r, k)) + ',' + csv_number(all.bounds.upper(r, k)) + ',';
    }
  }
  line += !model.has_range() ? "" : all.outside_range[r].empty() ? "no" : "yes";
  return line + ',' + (all.messages[r].empty() ? "" : csv_text(all.messages[r])) + '\n';
}

/// For each row of the predictions, the cells of the named columns. The first entry is the
/// header's.
std::vector<std::string> copied_cells(const std::vector<std::string>& names,
                                      const bpnn::Model& model, const bpnn::Table& table,
                                      const bpnn::Predictions& all) {
  std::vector<std::string> lines(1 + all.rows());
  for (const std::string& given : names) {
    const std::string name = bpnn::column_name(table, given);
    const std::size_t column = table.find(name);
    lines[0] +=
        csv_text(std::ranges::count(model.names().targets, name) > 0 ? name + " given" : name) +
        ',';
    for (std::size_t r = 0, row = 0; r < all.rows(); ++r) {
      const bool is_filled = row < table.rows() && table.line(row) == all.lines[r];
      lines[1 + r] += (is_filled ? csv_text(table.written(row++, column)) : "") + ',';
    }
  }
  return lines;
}

/// Standard output usually goes to a file, where nobody may look at the last column.
void show_first_messages(const bpnn::Predictions& all) {
  constexpr std::size_t shown = 10;
  std::size_t count = 0;
  for (std::size_t r = 0; r < all.rows(); ++r) {
    if (!all.messages[r].empty() && ++count <= shown) {
      std::cerr << "line " << all.lines[r] << ": " << all.messages[r] << '\n';
    }
  }
  if (count > shown) {
    std::cerr << count << " rows have a message in all; see the last column\n";
  }
}

}  // namespace

int main(int argc, char** argv) try {
  std::string model_file;
  std::string input;
  double level = 0.95;
  std::vector<std::string> copied;
  example::TableArguments reading;
  std::vector<example::Option> arguments{
      {"model", &model_file, "A model file, as fit_table saves it"},
      {"table", &input,
       "A CSV or similar file with the model's input columns, or - for standard input"},
      {"--level", &level, "The share of measurements that the prediction intervals should contain"},
      {"--copy", &copied, "A column, such as an identifier, to repeat at the start of each row"}};
  reading.add_to(arguments);
  example::parse(argc, argv, "Predicts each row of a table, and writes CSV to standard output.",
                 arguments);

  const bpnn::Model model = example::read_model(model_file);
  const bpnn::Table table = reading.read(input);
  const bpnn::Predictions all = [&] {
    const example::Activity activity("predicting");
    return bpnn::predict(model, table, level);
  }();
  const std::vector<std::string> starts = copied_cells(copied, model, table, all);
  for (const std::string& note : table.notes()) {
    std::cerr << note << '\n';
  }
  show_first_messages(all);

  std::cout << starts[0] << header(model);
  for (std::size_t r = 0; r < all.rows(); ++r) {
    std::cout << starts[1 + r] << row(model, all, r);
  }
  if (!std::cout.flush()) {
    throw std::runtime_error(
        "the predictions could not be written to standard output; check where it leads");
  }
} catch (const std::exception& error) {
  return example::fail(error);
}
