// Teaches: predicting a whole table with a saved model. `bpnn::predict_stream` does the work, block
// by block, and this file writes its answers as CSV.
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

void add_row(std::string& out, const bpnn::Model& model, const bpnn::Predictions& all,
             std::size_t r) {
  const auto add = [&](const std::string& cell) { (out += cell) += ','; };
  if (!all.labels.empty()) {
    add(csv_text(all.labels[r]));
  }
  for (std::size_t k = 0; k < model.outputs(); ++k) {
    add(csv_number(all.values(r, k)));
    if (model.has_intervals()) {
      add(csv_number(all.bounds.lower(r, k)));
      add(csv_number(all.bounds.upper(r, k)));
    }
  }
  add(!model.has_range() ? "" : all.outside_range[r].empty() ? "no" : "yes");
  (out += all.messages[r].empty() ? "" : csv_text(all.messages[r])) += '\n';
}

/// The CSV for one block of the table.
struct Block {
  std::string heading;
  std::string rows;

  Block(const bpnn::Model& model, const bpnn::Table& table, const bpnn::Predictions& all,
        const std::vector<std::string>& copied) {
    std::vector<std::size_t> columns;
    for (const std::string& given : copied) {
      const std::string name = bpnn::column_name(table, given);
      columns.push_back(table.find(name));
      const bool is_target = std::ranges::count(model.names().targets, name) > 0;
      heading += csv_text(is_target ? name + " given" : name) + ',';
    }
    heading += header(model);
    for (std::size_t r = 0, row = 0; r < all.rows(); ++r) {
      const bool is_filled = row < table.rows() && table.line(row) == all.lines[r];
      for (const std::size_t column : columns) {
        rows += (is_filled ? csv_text(table.written(row, column)) : "") + ',';
      }
      row += is_filled ? 1 : 0;
      add_row(rows, model, all, r);
    }
  }
};

/// Writes the blocks to standard output, and keeps what standard error gets at the end.
class Writer {
 public:
  void write(const Block& block, const bpnn::Table& table, const bpnn::Predictions& all) {
    if (bpnn::detail::stdout_is_terminal()) {
      activity_.reset();  // the rows show the progress
    }
    std::cout << (std::exchange(has_begun_, true) ? "" : block.heading) << block.rows;
    if (!std::cout.flush()) {
      throw std::runtime_error(
          "the predictions could not be written to standard output; check where it leads");
    }
    notes_ = table.notes();
    for (std::size_t r = 0; r < all.rows(); ++r) {
      last_line_ = all.lines[r];
      if (!all.messages[r].empty() && ++messages_ <= shown) {
        first_messages_ += "line " + std::to_string(all.lines[r]) + ": " + all.messages[r] + '\n';
      }
    }
  }

  /// Standard output usually goes to a file, where nobody may look at the last column.
  void report() {
    activity_.reset();
    for (const std::string& note : notes_) {
      std::cerr << note << '\n';
    }
    std::cerr << first_messages_;
    if (messages_ > shown) {
      std::cerr << messages_ << " rows have a message in all; see the last column\n";
    }
  }

  void report_failure() {
    activity_.reset();
    if (last_line_ > 0 && std::cout) {
      std::cerr << "the output is incomplete and should be discarded: it stops after line "
                << last_line_ << " of the table\n";
    }
  }

 private:
  static constexpr std::size_t shown = 10;

  std::optional<example::Activity> activity_{"predicting"};
  bool has_begun_ = false;
  std::size_t last_line_ = 0;
  std::vector<std::string> notes_;
  std::string first_messages_;
  std::size_t messages_ = 0;
};

void predict(const bpnn::Model& model, const std::string& input,
             const std::vector<std::string>& copied, const bpnn::StreamOptions& options) {
  // Otherwise the threads that read and show progress would flush what another is writing.
  std::cin.tie(nullptr);
  std::cerr.tie(nullptr);
  Writer writer;
  const auto handle = [&](const bpnn::Table& table, const bpnn::Predictions& all) {
    return [&, block = Block(model, table, all, copied)] { writer.write(block, table, all); };
  };
  try {
    if (input == "-") {
      bpnn::predict_stream(model, example::take_standard_input(), handle, options,
                           example::input_name(input));
    } else {
      bpnn::predict_stream(model, input, handle, options);
    }
  } catch (const std::exception&) {
    writer.report_failure();
    throw;
  }
  writer.report();
}

}  // namespace

int main(int argc, char** argv) try {
  std::string model_file;
  std::string input;
  bpnn::StreamOptions options;
  std::vector<std::string> copied;
  example::TableArguments reading;
  std::vector<example::Option> arguments{
      {"model", &model_file, "A model file, as fit_table saves it"},
      {"table", &input,
       "A CSV or similar file with the model's input columns, or - for standard input"},
      {"--level", &options.level,
       "The share of measurements that the prediction intervals should contain"},
      {"--copy", &copied, "A column, such as an identifier, to repeat at the start of each row"},
      {"--threads", &options.threads, "How many threads to use, or 0 for every core"}};
  reading.add_to(arguments);
  example::parse(argc, argv, "Predicts each row of a table, and writes CSV to standard output.",
                 arguments);

  const bpnn::Model model = example::read_model(model_file);
  options.table = reading.options();
  predict(model, input, copied, options);
} catch (const std::exception& error) {
  return example::fail(error);
}
