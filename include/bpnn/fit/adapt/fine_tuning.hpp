#pragma once

#include <bpnn/fit/learners/objective.hpp>
#include <bpnn/fit/tuning.hpp>

namespace bpnn::detail {

/// The code that trains a member, or null if its activations are not among those of `fit`.
template <class Loss>
LossFactory loss_for(const Mlp& mlp) {
  const auto hidden_are = [&](std::string_view name) {
    return std::all_of(mlp.layers.begin(), mlp.layers.end() - 1,
                       [&](const Mlp::Layer& layer) { return layer.activation.name() == name; });
  };
  if (mlp.layers.back().activation.name() != Linear::name ||
      mlp.softmax != std::same_as<Loss, CrossEntropy>) {
    return nullptr;
  }
  return hidden_are(Tanh::name)   ? make_loss<Tanh, Loss>
         : hidden_are(Relu::name) ? make_loss<Relu, Loss>
                                  : nullptr;
}

/// Trains a member's weights further, with the penalty strength * |w - old w|² / 2 on the summed
/// loss, so that it changes only as far as the rows demand (L2-SP; Li, Grandvalet and Davoine,
/// 2018).
inline Member fine_tuned(Member member, LossFactory make, const DatasetView& data,
                         std::span<const std::size_t> training, const std::vector<int>& monotonic,
                         double strength, const Stopwatch& clock) {
  const Encoder& encoder = member.encoder;
  const SolverRows rows(data, training, tuning::fine_tuning_rows, encoder.targets,
                        encoder.features(),
                        [&](const double* row, double* out) { encoder.encode(row, out); });
  if (make == nullptr || rows.source.empty() || !all_finite<double>(rows.y)) {
    return member;
  }
  Indices sizes{member.mlp.inputs()};
  std::vector<double> weights(member.mlp.parameter_count());
  double* end = weights.data();
  for (const Mlp::Layer& layer : member.mlp.layers) {
    sizes.push_back(layer.outputs());
    end = flatten(layer, end);
  }
  const Topology topology(sizes);
  ConstrainedObjective objective(
      topology, make, rows.all(),
      parameter_signs(topology, feature_directions(encoder, monotonic, false), data.has_classes()));
  objective.set_origin(weights);
  objective.decay = strength / static_cast<double>(rows.source.size());
  std::vector<double> changes(weights.size());
  minimise(Lbfgs{.memory = 10}, objective, changes, tuning::fine_tuning_iterations, clock, 5e-3);
  member.mlp.layers =
      mlp_from(topology, objective.weights_for(changes), member.mlp.layers[0].activation, Linear{})
          .layers;
  return member;
}

}  // namespace bpnn::detail
