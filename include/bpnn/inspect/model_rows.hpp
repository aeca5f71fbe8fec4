#pragma once

#include <bpnn/core/random.hpp>
#include <bpnn/data/conform.hpp>
#include <bpnn/data/view.hpp>
#include <bpnn/model/model.hpp>
#include <iomanip>

namespace bpnn::detail {

/// Test rows, checked against a model and described by its names.
class ModelRows {
 public:
  ModelRows(const Model& model, const Dataset& data)
      : conformed_(conform(data, model.schema())), view_(view_of(*conformed_)) {
    check(model);
  }

  /// For a classifier, `y` holds labels if the model's are numbers, and otherwise their positions.
  ModelRows(const Model& model, const Samples<double>& x, const Samples<double>& y)
      : borrowed_(std::in_place, model.schema(), x, y, model.inputs()), view_(borrowed_->view()) {
    if (view_.has_labels()) {
      translate_labels(model.classes());
    }
    check(model);
  }

  const DatasetView& view() const { return view_; }

 private:
  void translate_labels(const std::vector<std::string>& classes) {
    if (!std::ranges::all_of(classes, [](const std::string& label) {
          return label.find_first_not_of("-0123456789") == std::string::npos;
        })) {
      return;
    }
    for (const double label : std::span(view_.y, view_.rows)) {
      const auto found = std::ranges::find(classes, text(std::setprecision(17), label));
      if (found == classes.end()) {
        reject("Y: expected one of the model's classes, got ", label, " at row ",
               positions_.size());
      }
      positions_.push_back(static_cast<double>(found - classes.begin()));
    }
    view_.y = positions_.data();
  }

  void check(const Model& model) {
    if (view_.has_classes() == model.classes().empty()) {
      reject("data: expected ", view_.has_classes() ? "numeric targets" : "classes",
             " like the model's");
    }
    const std::size_t targets = view_.has_classes() ? 1 : model.outputs();
    if (view_.inputs != model.inputs() || view_.targets != targets) {
      reject("data: expected ", model.inputs(), " inputs and ", targets,
             " targets like the model's, got ", view_.inputs, " and ", view_.targets);
    }
    check_values(view_);
    view_.fitted = first_indices(model.outputs());
  }

  std::optional<Dataset> conformed_;
  std::optional<BorrowedRows> borrowed_;
  std::vector<double> positions_;
  DatasetView view_;
};

/// Up to `most` of the rows, at random but the same each time.
inline Indices sample_rows(const DatasetView& data, std::size_t most) {
  Indices rows(data.rows);
  Random(0).permutation(rows);
  std::erase_if(rows, [&](std::size_t row) { return data.weight(row) == 0; });
  rows.resize(std::min(most, rows.size()));
  return rows;
}

}  // namespace bpnn::detail
