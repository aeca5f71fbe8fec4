#pragma once

#include <bpnn/model/member.hpp>
#include <bpnn/model/packed_mlp.hpp>
#include <numeric>

namespace bpnn::detail {

/// Adds the derivatives of a member's share by the sample `x` to `out`, which has `inputs` values
/// for each output of the model. It multiplies the Jacobians of the layers, last first.
inline void add_jacobian(const Member& member, const double* x, std::size_t inputs, double* out) {
  std::vector<double> values(member.encoder.features());
  member.encoder.encode(x, values.data());
  std::vector<std::vector<double>> slopes;
  for (const Mlp::Layer& layer : member.mlp.layers) {
    std::vector<double> outputs(layer.outputs());
    slopes.emplace_back(layer.outputs());
    for (std::size_t j = 0; j < outputs.size(); ++j) {
      const double z =
          std::inner_product(values.begin(), values.end(), layer.weights.data() + j * values.size(),
                             layer.biases.data()[j]);
      outputs[j] = layer.activation.value(z);
      slopes.back()[j] = layer.activation.slope(z);
    }
    values = std::move(outputs);
  }
  if (member.mlp.softmax) {
    apply_softmax(values.data(), values.size());
  }

  for (std::size_t k = 0; k < values.size(); ++k) {
    std::vector<double> row(values.size());
    row[k] = 1;
    for (std::size_t j = 0; member.mlp.softmax && j < row.size(); ++j) {
      row[j] = values[k] * (row[j] - values[j]);
    }
    for (std::size_t l = slopes.size(); l-- > 0;) {
      const Mlp::Layer& layer = member.mlp.layers[l];
      std::vector<double> below(layer.inputs());
      for (std::size_t j = 0; j < row.size(); ++j) {
        const double* const weights = layer.weights.data() + j * below.size();
        for (std::size_t i = 0; i < below.size(); ++i) {
          below[i] += row[j] * slopes[l][j] * weights[i];
        }
      }
      row = std::move(below);
    }
    const TargetEncoding& target = member.encoder.targets[k];
    const double factor = member.shares[k] * target.slope(values[k]);
    const double* by_feature = row.data();
    for (const InputEncoding& encoding : member.encoder.inputs) {
      for (const double slope : encoding.slopes(x[encoding.input])) {
        out[target.output * inputs + encoding.input] += factor * *by_feature++ * slope;
      }
    }
  }
}

}  // namespace bpnn::detail
