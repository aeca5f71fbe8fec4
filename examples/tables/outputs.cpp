#include "outputs.hpp"

#include <bpnn/io/model_file.hpp>
#include <iostream>
#include <sstream>
#ifdef BPNN_HAS_ONNX
#include <bpnn/io/onnx_export.hpp>
#endif

#include "../support/csv.hpp"
#include "plots.hpp"

namespace example {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& a, const fs::path& b) {
  return fs::weakly_canonical(fs::absolute(a)) == fs::weakly_canonical(fs::absolute(b));
}

bool is_model_file(const fs::path& path) try {
  bpnn::load_model(path);
  return true;
} catch (const bpnn::FileError&) {
  return false;
}

/// Each held-out row's line in the table, then its actual and predicted value of each target.
std::string held_out_csv(const bpnn::Fit& fit, const bpnn::Dataset& data) {
  const std::vector<std::string>& classes = fit.model.classes();
  const std::size_t targets = data.targets.shape(1);
  std::string csv = "\"line\"";
  for (std::size_t k = 0; k < targets; ++k) {
    csv +=
        ',' + csv_text(target_name(data, k)) + ',' + csv_text(target_name(data, k) + " predicted");
  }
  for (std::size_t i = 0; i < fit.summary.held_out_rows.size(); ++i) {
    const std::size_t row = fit.summary.held_out_rows[i];
    const double* const predicted = &fit.summary.held_out_predictions(i, 0);
    csv += '\n' + std::to_string(data.lines[row]);
    for (std::size_t k = 0; k < targets; ++k) {
      const double actual = data.targets(row, k);
      if (classes.empty()) {
        csv +=
            ',' + (std::isnan(actual) ? "" : csv_number(actual)) + ',' + csv_number(predicted[k]);
      } else {
        csv +=
            ',' + csv_text(classes[static_cast<std::size_t>(actual)]) + ',' +
            csv_text(classes[std::max_element(predicted, predicted + classes.size()) - predicted]);
      }
    }
  }
  return csv + '\n';
}

}  // namespace

void Outputs::add_to(std::vector<Option>& options) {
  options.insert(
      options.end(),
      {{"--output", &model_, "The model file (default model.json). The plots go beside it"},
       {"--held-out", &held_out_, "Also write the cross-validation predictions to this CSV file"},
       {"--no-plots", &no_plots_, "Do not draw the plots"},
       {"--export-onnx", &onnx_, "Also write the model as this ONNX file"},
       {"--export-c", &c_header_, "Also write the model as this C header"},
       {"--name", &export_.name, "The prefix of every name in the C header"},
       {"--float", &export_.single_precision, "Use float instead of double in the C header"},
       {"--level", &export_.level,
        "The share of measurements that the exported intervals should contain"}});
}

void Outputs::check_paths(const std::vector<std::string>& tables,
                          const std::string& old_model) const {
  std::vector<std::string> taken = tables;
  if (model_.empty() || old_model.empty() || !is_same_file(model_, old_model)) {
    taken.push_back(old_model);
  }
  for (const std::string& path : {model_path(), c_header_, onnx_, held_out_}) {
    if (path.empty()) {
      continue;
    }
    bpnn::check_replaceable(path);
    for (const std::string& other : taken) {
      if (!other.empty() && is_same_file(path, other)) {
        throw std::invalid_argument(
            bpnn::detail::text("writing ", path, " would replace ", other,
                               "; choose another name, for the model with --output"));
      }
    }
    taken.push_back(path);
  }
  if (model_.empty() && fs::exists(model_path()) && !is_model_file(model_path())) {
    throw std::invalid_argument(
        model_path() + " exists and is not a bpnn model; name the model file with --output");
  }
}

void Outputs::check_exports(const bpnn::Dataset& data) const {
  bpnn::check(export_);
  if (!c_header_.empty()) {
    bpnn::check(export_, data);
  }
  if (!onnx_.empty()) {
#ifdef BPNN_HAS_ONNX
    bpnn::check(bpnn::ExportOptions{.single_precision = true}, data);
#else
    throw std::invalid_argument(
        "this fit_table was built without ONNX; install protozero (libprotozero-dev on Debian), "
        "and build it again");
#endif
  }
}

void Outputs::write(const bpnn::Fit& fit, const bpnn::Dataset& data) const {
  std::vector<bpnn::FileContent> files;
  std::ostringstream report;
  std::ostringstream content;
  const auto add = [&](const std::string& path) {
    files.push_back({path, std::exchange(content, {}).str()});
  };
  bpnn::save(fit.model, content);
  add(model_path());
  report << "saved " << model_path() << '\n';
  if (!c_header_.empty()) {
    report << "exported " << c_header_ << ": " << bpnn::export_c(fit.model, content, export_)
           << '\n';
    add(c_header_);
  }
#ifdef BPNN_HAS_ONNX
  if (!onnx_.empty()) {
    bpnn::export_onnx(fit.model, content, export_.level);
    add(onnx_);
    report << "exported " << onnx_ << '\n';
  }
#endif
  if (!held_out_.empty()) {
    files.push_back({held_out_, held_out_csv(fit, data)});
    report << "wrote " << held_out_ << '\n';
  }
  bpnn::replace_files(files);
  std::cout << report.str() << std::flush;

  if (!no_plots_) {
    const std::string picture = fs::path(model_path()).replace_extension().string() + "_plots.png";
    try {
      draw_plots(picture, fit, data);
      std::cout << "drew " << picture << '\n';
    } catch (const std::exception& error) {
      std::cout << "drew no plots: " << error.what() << '\n';
    }
  }
}

}  // namespace example
