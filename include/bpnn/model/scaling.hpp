#pragma once

#include <bpnn/model/validation.hpp>

namespace bpnn {

/// Standardisation of some columns: raw = offset + scale * standard. Empty lists change nothing.
struct Scaling {
  std::vector<double> offset{};  ///< Usually each column's mean.
  std::vector<double> scale{};   ///< Usually each column's standard deviation.
};

namespace detail {

inline Scaling completed(const char* name, Scaling scaling, std::size_t columns) {
  for (auto [values, neutral] : {std::pair(&scaling.offset, 0.0), std::pair(&scaling.scale, 1.0)}) {
    if (!values->empty() && values->size() != columns) {
      reject(name, " scaling: expected ", columns, " offsets and scales to match the layers, got ",
             values->size());
    }
    values->resize(columns, neutral);
  }
  return scaling;
}

inline ModelParts single_network(Mlp mlp, const Scaling& input_scaling,
                                 const Scaling& output_scaling) {
  validate(mlp, "mlp");
  const Scaling inputs = completed("input", input_scaling, mlp.inputs());
  const Scaling outputs = completed("output", output_scaling, mlp.outputs());
  ModelParts parts{mlp.inputs(), mlp.outputs(), {}};
  Encoder encoder;
  for (std::size_t i = 0; i < parts.inputs; ++i) {
    encoder.inputs.push_back({i, inputs.offset[i], inputs.scale[i]});
  }
  for (std::size_t k = 0; k < parts.outputs; ++k) {
    encoder.targets.push_back({k, outputs.offset[k], outputs.scale[k]});
  }
  parts.members.push_back({std::move(encoder), std::move(mlp), std::vector(parts.outputs, 1.0)});
  return parts;
}

}  // namespace detail
}  // namespace bpnn
