#pragma once

#include <bpnn/core/checks.hpp>
#include <bpnn/core/topology.hpp>

namespace bpnn {

/// The targets for `CrossEntropy`: a row for each label, with 1 in that label's column and 0 in the
/// others. Labels are whole numbers from 0, as a list or a column. By default the largest decides
/// the number of `classes`, so give it for a batch that may lack the last class.
inline Array<double> one_hot(const Samples<double>& labels, std::size_t classes = 0) {
  const detail::Shape shape = labels.shape().as_column();
  if (shape.columns != 1 || shape.rows == 0) {
    detail::reject("labels: expected a list or one column of labels, got ",
                   labels.shape().describe());
  }
  const std::size_t limit = classes > 0 ? classes : max_width;
  detail::require_count("classes", limit, max_width);
  std::vector<double> storage;
  const double* const values = labels.read(storage);
  for (std::size_t r = 0; r < shape.rows; ++r) {
    if (values[r] != std::floor(values[r]) || values[r] < 0 ||
        values[r] >= static_cast<double>(limit)) {
      detail::reject("labels: expected whole numbers from 0 to ", limit - 1, ", got ", values[r],
                     " at row ", r);
    }
    classes = std::max(classes, static_cast<std::size_t>(values[r]) + 1);
  }
  Array<double> targets;
  detail::shape_result(targets, shape, classes);
  targets.fill(0);
  for (std::size_t r = 0; r < shape.rows; ++r) {
    targets.data()[r * classes + static_cast<std::size_t>(values[r])] = 1;
  }
  return targets;
}

}  // namespace bpnn
