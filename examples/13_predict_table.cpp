// Teaches: predicting a whole table with a saved model. `bpnn::predict_stream` does the work, block
// by block, and this file writes its answers as CSV.
//
//     predict_table model.json new.csv > predictions.csv
//
// Expect one row for each row of the table: the prediction with its interval, or the class with the
// probabilities, then whether the inputs are outside the training range, and a message. With
// --explain, each row ends with the columns that moved its prediction most.

#include <bpnn/inspect/explain.hpp>
#include <bpnn/io/model_file.hpp>
#include <bpnn/io/table.hpp>
#include <iostream>

#include "support/csv.hpp"
#include "tables/headings.hpp"
#include "tables/table_arguments.hpp"

namespace {

using example::csv_number;
using example::csv_text;

std::size_t target_count(const bpnn::Model& model) {
  return model.classes().empty() ? model.outputs() : 1;
}

std::string target_name(const bpnn::Model& model, std::size_t k) {
  return model.names().targets.empty() ? "output " + std::to_string(k + 1)
                                       : model.names().targets[k];
}

/// What to write besides the predictions.
struct Extras {
  std::vector<std::string> copied;
  std::size_t reasons = 0;  // for each target
  bpnn::ExplainOptions explaining;
};

std::string header(const bpnn::Model& model) {
  std::string line;
  for (std::size_t k = 0; k < target_count(model); ++k) {
    const std::string target = target_name(model, k);
    line += csv_text(target) + ',';
    if (model.has_intervals()) {
      line += csv_text(target + " lower") + ',' + csv_text(target + " upper") + ',';
    }
  }
  for (const std::string& label : model.classes()) {
    line += example::probability_heading(label) + ',';
  }
  return line + "\"outside range\",\"message\"";
}

std::string reasons_header(const bpnn::Model& model, std::size_t reasons) {
  std::string line;
  for (std::size_t k = 0; reasons > 0 && k < target_count(model); ++k) {
    const std::string prefix = target_count(model) > 1 ? target_name(model, k) + ' ' : "";
    line += ',' + csv_text(prefix + "explained") + ',' + csv_text(prefix + "typical");
    for (std::size_t i = 1; i <= reasons; ++i) {
      const std::string reason = prefix + "reason " + std::to_string(i);
      line += ',' + csv_text(reason) + ',' + csv_text(reason + " adds");
    }
  }
  return line;
}

/// Cells stay empty if fewer columns move the prediction.
void add_reasons(std::string& out, const bpnn::Explanation& explanation, std::size_t reasons) {
  for (const std::size_t k : explanation.main_outputs) {
    out += ',' + csv_text(explanation.outputs[k]) + ',' + csv_number(explanation.baseline[k]);
    const auto largest = explanation.largest(reasons, k);
    for (const auto& entry : largest) {
      out += ',' + csv_text(entry.name) + ',' + csv_number(entry.value);
    }
    out.append(2 * (reasons - largest.size()), ',');
  }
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
  out += all.messages[r].empty() ? "" : csv_text(all.messages[r]);
}

/// The CSV for one block of the table.
struct Block {
  std::string heading;
  std::string rows;

  Block(const bpnn::Model& model, const bpnn::Table& table, const bpnn::Predictions& all,
        const Extras& extras) {
    std::vector<std::size_t> columns;
    for (const std::string& given : extras.copied) {
      const std::string name = bpnn::column_name(table, given);
      columns.push_back(table.find(name));
      const bool is_target = std::ranges::count(model.names().targets, name) > 0;
      heading += csv_text(is_target ? name + " given" : name) + ',';
    }
    heading += header(model) + reasons_header(model, extras.reasons) + '\n';
    for (std::size_t r = 0, row = 0; r < all.rows(); ++r) {
      const bool is_filled = row < table.rows() && table.line(row) == all.lines[r];
      for (const std::size_t column : columns) {
        rows += (is_filled ? csv_text(table.written(row, column)) : "") + ',';
      }
      row += is_filled ? 1 : 0;
      add_row(rows, model, all, r);
      if (extras.reasons > 0) {
        add_reasons(
            rows,
            bpnn::explain(model, std::span(&all.inputs(r, 0), model.inputs()), extras.explaining),
            extras.reasons);
      }
      rows += '\n';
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

  /// Standard output usually goes to a file, where nobody may look at the messages.
  void report() {
    activity_.reset();
    for (const std::string& note : notes_) {
      std::cerr << note << '\n';
    }
    std::cerr << first_messages_;
    if (messages_ > shown) {
      std::cerr << messages_ << " rows have a message in all; see the column \"message\"\n";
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

void predict(const bpnn::Model& model, const std::string& input, const Extras& extras,
             bpnn::StreamOptions options) {
  if (extras.reasons > 0) {
    constexpr std::size_t smaller = 64;  // so that the threads can share this slower work
    options.block_bytes /= smaller;
    options.blocks_ahead *= smaller;
    options.keep_inputs = true;
  }
  // Otherwise the threads that read and show progress would flush what another is writing.
  std::cin.tie(nullptr);
  std::cerr.tie(nullptr);
  Writer writer;
  const auto handle = [&](const bpnn::Table& table, const bpnn::Predictions& all) {
    return [&, block = Block(model, table, all, extras)] { writer.write(block, table, all); };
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
  Extras extras;
  example::TableArguments reading;
  std::vector<example::Option> arguments{
      {"model", &model_file, "A model file, as fit_table saves it"},
      {"table", &input,
       "A CSV or similar file with the model's input columns, or - for standard input"},
      {"--level", &options.level,
       "The share of measurements that the prediction intervals should contain"},
      {"--copy", &extras.copied,
       "A column, such as an identifier, to repeat at the start of each row"},
      {"--explain", &extras.reasons,
       "Add this many columns that moved each prediction most, with what each adds (Shapley "
       "values)"},
      {"--evaluations", &extras.explaining.evaluations,
       "How many predictions to spend on explaining each row; more make sampled values more "
       "precise"},
      {"--threads", &options.threads, "How many threads to use, or 0 for every core"}};
  reading.add_to(arguments);
  example::parse(argc, argv, "Predicts each row of a table, and writes CSV to standard output.",
                 arguments);

  const bpnn::Model model = example::read_model(model_file).guessing_gaps();
  extras.reasons = std::min(
      extras.reasons, model.names().inputs.empty() ? model.inputs() : model.names().inputs.size());
  options.table = reading.options();
  predict(model, input, extras, options);
} catch (const std::exception& error) {
  return example::fail(error);
}
