#include "outputs.hpp"

#include <bpnn/io/model_file.hpp>
#include <sstream>
#ifdef BPNN_HAS_ONNX
#include <bpnn/io/onnx_export.hpp>
#endif

#include "../support/csv.hpp"
#include "activity.hpp"
#include "headings.hpp"
#include "inputs.hpp"
#include "panels.hpp"
#include "plots.hpp"

namespace example {
namespace {

namespace fs = std::filesystem;

/// `output` need not exist yet, and `other` may be a pipe or `-`.
bool is_same_file(const fs::path& output, const fs::path& other) {
  std::error_code unknown;
  return other == "-" ? fs::equivalent(output, "/dev/stdin", unknown)
                      : fs::equivalent(output, other, unknown) ||
                            fs::weakly_canonical(fs::absolute(output)) ==
                                fs::weakly_canonical(fs::absolute(other), unknown);
}

bool is_model_file(const fs::path& path) try {
  bpnn::load_model(path);
  return true;
} catch (const bpnn::FileError&) {
  return false;
}

/// Each held-out row's line in the table, then its actual and predicted value of each target, then
/// a classifier's probabilities.
std::string held_out_csv(const bpnn::Fit& fit, const bpnn::Dataset& data) {
  const std::vector<std::string>& classes = fit.model.classes();
  const std::size_t targets = data.targets.shape(1);
  std::string csv = "\"line\"";
  for (std::size_t k = 0; k < targets; ++k) {
    csv +=
        ',' + csv_text(target_name(data, k)) + ',' + csv_text(target_name(data, k) + " predicted");
  }
  for (const std::string& label : classes) {
    csv += ',' + probability_heading(label);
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
    for (std::size_t k = 0; k < classes.size(); ++k) {
      csv += ',' + csv_number(predicted[k]);
    }
  }
  return csv + '\n';
}

/// Returns the line that tells how it went.
std::string draw_beside(const std::string& model, const bpnn::Fit& fit,
                        const bpnn::Dataset& data) try {
  if (bpnn::is_stream(model)) {
    return "drew no plots: they go beside the model, and " + model + " is not a file\n";
  }
  const Activity activity("drawing the plots");
  const std::string picture = fs::path(model).replace_extension().string() + "_plots.png";
  draw_plots(picture, fit, data);
  return "drew " + picture + '\n';
} catch (const std::exception& error) {
  return bpnn::detail::text("drew no plots: ", explain(error), '\n');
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
       {"--integer", &export_.integer,
        "Use only integers in the C header, for chips without floating point"},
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
    if (bpnn::is_stream(path)) {
      continue;
    }
    for (const std::string& other : taken) {
      if (!other.empty() && is_same_file(path, other)) {
        throw std::invalid_argument(
            bpnn::detail::text("writing ", path, " would replace ", input_name(other),
                               "; choose another name, for the model with --output"));
      }
    }
    taken.push_back(path);
  }
  if (model_.empty() && fs::is_regular_file(model_path()) && !is_model_file(model_path())) {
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

Outputs::Written Outputs::write(const bpnn::Fit& fit, const bpnn::Dataset& data) const {
  std::vector<bpnn::FileContent> files;
  std::ostringstream report;
  std::ostringstream content;
  content.exceptions(std::ios::badbit);  // or it would hide a lack of memory
  const auto add = [&](const std::string& path) {
    files.push_back({path, content.str()});
    content.str("");
  };
  bpnn::save(fit.model, content);
  add(model_path());
  report << "saved " << model_path() << '\n';
  std::string refusal;
  const auto add_export = [&](const std::string& path, auto write_content) {
    try {
      if (!path.empty()) {
        const std::string remark = write_content();
        add(path);
        report << "exported " << path << remark << '\n';
      }
    } catch (const std::invalid_argument& error) {
      refusal += bpnn::detail::text(refusal.empty() ? "the model is saved, but " : "; and ", path,
                                    " was not written: ", explain(error));
    }
  };
  add_export(c_header_,
             [&] { return bpnn::detail::text(": ", bpnn::export_c(fit.model, content, export_)); });
#ifdef BPNN_HAS_ONNX
  add_export(onnx_, [&] {
    bpnn::export_onnx(fit.model, content, export_.level);
    return "";
  });
#endif
  if (!held_out_.empty()) {
    files.push_back({held_out_, held_out_csv(fit, data)});
    report << "wrote " << held_out_ << '\n';
  }
  bpnn::replace_files(files);
  return {report.str() + (no_plots_ ? "" : draw_beside(model_path(), fit, data)), refusal};
}

}  // namespace example
