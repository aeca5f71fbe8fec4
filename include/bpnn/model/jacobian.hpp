#pragma once

#include <bpnn/model/group_offsets.hpp>
#include <bpnn/model/member.hpp>
#include <bpnn/model/mlp_pass.hpp>

namespace bpnn::detail {

/// Adds the derivatives of a member's share by the sample `x` to `out`, which has `inputs` values
/// for each output of the model. Each output is backpropagated in a copy of the sample of its own.
inline void add_jacobian(const Member& member, const double* x, std::size_t inputs, double* out) {
  const std::size_t outputs = member.mlp.outputs();
  std::vector<double> rows(outputs * member.mlp.inputs());
  for (double* row = rows.data(); row != rows.data() + rows.size();) {
    row = member.encoder.encode(x, row);
  }
  const Buffer<double> parameters = flat_parameters(member.mlp);
  MlpPass pass(member.mlp);
  double* const y = pass.forward(parameters.data(), rows.data(), outputs);

  std::vector<double> seeds(outputs * outputs);
  for (std::size_t k = 0; k < outputs; ++k) {
    seeds[k * outputs + k] = member.shares[k] * member.encoder.targets[k].slope(y[k]);
    if (member.mlp.softmax) {
      const Strided<double> seed{&seeds[k * outputs], 1};
      const Strided<double> probabilities{y, 1};
      chain_outputs(CrossEntropy{}, probabilities, probabilities, seed, seed, outputs);
    }
  }
  pass.backward(parameters.data(), seeds.data());
  pass.input_gradient(parameters.data(), rows.data());

  for (std::size_t k = 0; k < outputs; ++k) {
    const TargetEncoding& target = member.encoder.targets[k];
    const double* by_feature = &rows[k * member.mlp.inputs()];
    for (const InputEncoding& encoding : member.encoder.inputs) {
      for (const double slope : encoding.slopes(x[encoding.input])) {
        out[target.output * inputs + encoding.input] += *by_feature++ * slope;
      }
    }
  }
}

/// Carries the `jacobian` of the members' mean `y` through these `offsets`.
inline void chain_offsets(const GroupOffsets& groups, const double* offsets, const double* y,
                          std::size_t inputs, double* jacobian) {
  const std::size_t outputs = groups.table.width;
  std::vector<double> factors(outputs);
  for (std::size_t k = 0; k < outputs; ++k) {
    factors[k] = groups.multiplies[k] ? std::exp(offsets[k]) : 1;
  }
  const double total = std::inner_product(y, y + outputs, factors.begin(), 0.0);
  for (std::size_t i = 0; i < inputs; ++i) {
    double of_total = 0;
    for (std::size_t k = 0; k < outputs; ++k) {
      of_total += jacobian[k * inputs + i] *= factors[k];
    }
    for (std::size_t k = 0; groups.normalises && k < outputs; ++k) {
      double& slope = jacobian[k * inputs + i];
      slope = (slope - y[k] * factors[k] / total * of_total) / total;
    }
  }
}

}  // namespace bpnn::detail
