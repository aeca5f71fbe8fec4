// From a table to a model file, and to C.
//
//     fit_table data.csv --target strength --output model.json --export-c strength.h

#include <bpnn/bpnn.hpp>
#include <bpnn/io/c_export.hpp>
#include <bpnn/io/model_file.hpp>
#include <iostream>

#include "tables/review.hpp"

namespace fs = std::filesystem;

namespace {

/// Before the fit, so that no time is lost and no file is replaced by mistake.
void check_paths(const std::vector<fs::path>& paths) {
  for (std::size_t i = 1; i < paths.size(); ++i) {
    if (!fs::is_directory(fs::absolute(paths[i]).parent_path())) {
      throw std::invalid_argument("there is no folder for " + paths[i].string());
    }
    for (std::size_t j = 0; j < i; ++j) {
      if (fs::weakly_canonical(fs::absolute(paths[i])) ==
          fs::weakly_canonical(fs::absolute(paths[j]))) {
        throw std::invalid_argument("writing " + paths[i].string() + " would replace " +
                                    paths[j].string() + "; choose another --output");
      }
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  std::string input;
  std::string output = "model.json";
  std::string header;
  bool keep_outliers = false;
  example::ColumnChoices columns;
  example::TableArguments table;
  bpnn::FitOptions options{.progress = bpnn::Progress()};
  bpnn::ExportOptions c;
  std::size_t seed = 0;
  std::vector<example::Option> arguments{
      {"table", &input, "Delimited text, such as a spreadsheet's CSV"},
      {"--target", &columns.targets, "A column to predict, by name or number from 1; repeatable"},
      {"--drop", &columns.dropped, "A column to ignore; repeatable"},
      {"--keep", &columns.kept, "A column to use though it looks like a name or row number"},
      {"--classify", &columns.classify, "Treat a numeric target as classes"},
      {"--keep-outliers", &keep_outliers, "Also fit targets that lie far beyond all others"},
      {"--output", &output, "The model file; the plot goes beside it"},
      {"--export-c", &header, "Also write the model as this C header"},
      {"--name", &c.name, "Begins every name in the C header"},
      {"--float", &c.single_precision, "Export in single precision"},
      {"--networks", &options.networks, "The most to average; 1 gives the smallest model"},
      {"--seed", &seed, "Decides all that is random (default 0)"},
      {"--time-budget", &options.time_budget, "Seconds, roughly"}};
  table.add_to(arguments);
  example::parse(argc, argv, "Fits a model to a table.", arguments);
  options.seed = seed;

  const std::string plot = fs::path(output).replace_extension().string() + "_held_out";
  std::vector<fs::path> paths{input, output, plot + ".csv"};
  if (!header.empty()) {
    paths.emplace_back(header);
  }
  check_paths(paths);

  example::Selection data = example::select(table.read(input), columns);
  const bool classify = !data.labels.empty();
  if (!classify && !keep_outliers) {
    example::remove_wild_targets(data);
  }

  const auto [fitted, summary] = classify ? bpnn::fit_classifier(data.x(), data.labels, options)
                                          : bpnn::fit(data.x(), data.y(), options);
  const bpnn::Model model = fitted.with_names(data.names);
  std::cout << summary << std::endl;
  if (!classify) {
    example::report_large_errors(data, summary);
  }

  bpnn::save(model, output);
  std::cout << "  saved " << output << '\n';
  if (!header.empty()) {
    bpnn::export_c(model, header, c);
    std::cout << "  exported " << header << '\n';
  }
  example::plot_held_out(plot, data, model, summary);
} catch (const std::exception& error) {
  return example::fail(error);
}
