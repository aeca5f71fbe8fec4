#pragma once

#include <bpnn/fit/learners/objective.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/model/mlp_pass.hpp>
#include <bpnn/model/parts.hpp>

namespace bpnn::detail {

/// Changes the probabilities of the row at a position, as the offsets of its group do.
using ProbabilityShift = std::function<void(std::size_t, double*)>;

/// The loss of a network like this one, whatever its activations: cross-entropy after a softmax,
/// and otherwise squared error.
template <class Real>
class MlpLoss final : public AnyLoss {
 public:
  MlpLoss(const Mlp& mlp, ProbabilityShift shift)
      : pass_(mlp), softmax_(mlp.softmax), shift_(std::move(shift)) {}

  double evaluate(const double* parameters, const Rows<double>& rows, double* gradient) override {
    const std::size_t outputs = pass_.layout().outputs();
    pass_.set_parameters(parameters);
    double total = 0;
    for (std::size_t first = 0; first < rows.count; first += block_rows) {
      const Rows<double> block = rows.slice(pass_.layout(), first, block_rows);
      double* const y = pass_.forward(block.inputs, block.count);
      for (std::size_t r = 0; softmax_ && r < block.count; ++r) {
        shift_(first + r, y + r * outputs);
      }
      for (std::size_t at = 0; at < block.count * outputs; ++at) {
        const double share = block.weights[at / outputs] / static_cast<double>(rows.count);
        const double target = block.targets[at];
        const double error = y[at] - target;
        total += share * (softmax_ ? -target * std::log(y[at] + 1e-300) : error * error / 2);
        y[at] = share * error;
      }
      if (gradient != nullptr) {
        pass_.backward(y, first > 0);
      }
    }
    if (gradient != nullptr) {
      pass_.copy_gradient(gradient);
    }
    return total;
  }

 private:
  MlpPass<Real> pass_;
  bool softmax_;
  ProbabilityShift shift_;
};

/// In the member's own precision.
inline std::unique_ptr<AnyLoss> loss_of_member(const Member& member,
                                               const ProbabilityShift& shift) {
  if (member.single_precision) {
    return std::make_unique<MlpLoss<float>>(member.mlp, shift);
  }
  return std::make_unique<MlpLoss<double>>(member.mlp, shift);
}

/// Trains a member's weights further, with the penalty strength * |w - old w|² / 2 on the summed
/// loss, so that it changes only as far as the rows demand (L2-SP; Li, Grandvalet and Davoine,
/// 2018). Numeric targets must be without the offsets of their groups.
inline Member fine_tuned(Member member, const DatasetView& data,
                         std::span<const std::size_t> training, const ModelParts& old,
                         double strength, const RunControl& control) {
  const Encoder& encoder = member.encoder;
  const SolverRows rows(data, training, tuning::fine_tuning_rows, encoder.targets,
                        encoder.features(),
                        [&](std::size_t row, double* out) { encoder.encode(data.row(row), out); });
  if (rows.source.empty() || !all_finite<double>(rows.y)) {
    return member;
  }
  const Topology topology = topology_of(member.mlp);
  const Buffer<double> weights = flat_parameters(member.mlp);
  const auto shift = [&](std::size_t i, double* y) {
    old.offsets.apply(old.offsets.of(data.row(rows.source[i])), y);
  };
  ConstrainedObjective objective(
      topology, loss_of_member(member, shift), rows.all(),
      parameter_signs(topology, feature_directions(encoder, old.monotonic, false),
                      member.mlp.softmax));
  objective.set_origin({weights.data(), weights.data() + weights.size()});
  objective.decay = strength / static_cast<double>(rows.source.size());
  std::vector<double> changes(weights.size());
  minimise(Lbfgs{.memory = 10}, objective, changes, tuning::fine_tuning_iterations, control, 5e-3);
  Mlp tuned = mlp_from(topology, objective.weights_for(changes), Linear{}, Linear{});
  for (std::size_t l = 0; l < tuned.layers.size(); ++l) {
    tuned.layers[l].activation = member.mlp.layers[l].activation;
  }
  member.mlp.layers = std::move(tuned.layers);
  return member;
}

}  // namespace bpnn::detail
