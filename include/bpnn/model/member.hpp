#pragma once

#include <bpnn/model/encoder.hpp>
#include <bpnn/model/mlp.hpp>

namespace bpnn {

/// One of the networks that a model averages.
struct Member {
  Encoder encoder;  ///< From the model's inputs, and back to its outputs.
  Mlp mlp;          ///< From the features to the encoded targets.
  /// For each of `encoder.targets`, this member's weight in that output of the model.
  std::vector<double> shares;
  /// Whether the layers run in `float`. A model then rounds the weights, and the values of the
  /// lookups and embeddings, to `float`. Features and outputs are still computed in `double`.
  bool single_precision = false;

  /// The numbers that it stores. A share of 1 is not stored.
  std::size_t parameter_count() const {
    return encoder.parameter_count() + mlp.parameter_count() + shares.size() -
           std::ranges::count(shares, 1.0);
  }
};

}  // namespace bpnn
