#pragma once

#include <bpnn/data/dataset.hpp>
#include <bpnn/model/model.hpp>

namespace bpnn {

/// The mean prediction as one column changes while the others keep their values in the data
/// (partial dependence; Friedman, 2001).
struct Effect {
  std::string name;  ///< Of the column.
  /// Across its range, if it is a number. For a date they are times, as a `Calendar` counts them.
  std::vector<double> values{};
  /// Otherwise its categories, or for text its words. Of many, only the commonest are here.
  std::vector<std::string> categories{};
  Array<double> outputs{};  ///< (values or categories, outputs).
};

/// The effect of one of the model's columns, counted from 0, over the range of the data. Rows count
/// by their weights. If they are many, the means are estimated from a sample, which grows until
/// their standard errors are below 0.5% of the target's standard deviation in the data.
BPNN_API Effect partial_dependence(const Model& model, const Dataset& data, std::size_t column);

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/inspect/partial_dependence_impl.hpp>
#endif
