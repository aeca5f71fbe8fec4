#pragma once

#include <bpnn/bpnn.hpp>
#include <bpnn/io/c_export.hpp>

#include "../support/command_line.hpp"

namespace example {

/// The files that `fit_table` writes, and their options. It overwrites a file only if the user
/// named it or if `fit_table` made it.
class Outputs {
 public:
  void add_to(std::vector<Option>& options);

  /// Throws unless every file can be written without replacing a table, or by default the model
  /// that is being adapted. Empty paths are passed over.
  void check_paths(const std::vector<std::string>& tables, const std::string& old_model) const;

  /// Throws if an export is sure to be refused.
  void check_exports(const bpnn::Dataset& data) const;

  struct Written {
    std::string report;   // the lines that tell what was written
    std::string refusal;  // why an export was left out, if one was
  };

  /// Replaces no file until all are ready. An export that is refused must not cost the fit, so the
  /// rest is still written. The plots come last, and their failure is only reported.
  Written write(const bpnn::Fit& fit, const bpnn::Dataset& data) const;

 private:
  std::string model_path() const { return model_.empty() ? "model.json" : model_; }

  std::string model_;
  std::string c_header_;
  std::string onnx_;
  std::string held_out_;
  bpnn::ExportOptions export_;
  bool no_plots_ = false;
};

}  // namespace example
