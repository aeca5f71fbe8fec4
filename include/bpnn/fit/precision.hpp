#pragma once

#include <bpnn/fit/validation/out_of_fold.hpp>
#include <bpnn/model/ensemble.hpp>
#include <bpnn/model/parts.hpp>
#include <bpnn/model/rounding.hpp>

// Which of the networks that were trained in float may stay so.
namespace bpnn::detail {

/// Whether the member's outputs in single precision are those in double on the rows `x`, within
/// `tolerance` of each target's scale, or of its distance from its offset where that is greater.
inline bool keeps_digits(const Member& member, std::span<const double> x, std::size_t inputs,
                         double tolerance) {
  std::vector<Member> both(2, member);
  const std::size_t outputs = member.shares.size();
  for (std::size_t m = 0; m < both.size(); ++m) {
    both[m].single_precision = m == 1;
    for (std::size_t k = 0; k < outputs; ++k) {
      both[m].encoder.targets[k] = {m * outputs + k};
      both[m].shares[k] = 1;
    }
  }
  round_single_precision(both);
  const std::size_t rows = x.size() / inputs;
  std::vector<double> z(rows * 2 * outputs);
  Ensemble(both, inputs, 2 * outputs).predict(x.data(), rows, z.data());
  for (std::size_t at = 0; at < rows * outputs; ++at) {
    const double* const exact = &z[at / outputs * 2 * outputs + at % outputs];
    if (!(std::abs(exact[outputs] - *exact) <= tolerance * std::max(1.0, std::abs(*exact)))) {
      return false;
    }
  }
  return true;
}

/// Rounded sums and products never reverse an order, but an approximated curve may, by a last
/// digit.
inline bool keeps_order(const Mlp& mlp) {
  return std::ranges::all_of(mlp.layers, [](const Mlp::Layer& layer) {
    const std::string_view name = layer.activation.name();
    return name == Linear::name || name == Relu::name || name == LeakyRelu::name;
  });
}

/// Moves to double each network that would lose digits on some of the held-out rows. Large weights
/// that cancel do that, as when a standardisation was folded into them. So it does with each that
/// could make a monotonic model less so.
inline void settle_precision(ModelParts& parts, const OutOfFold& held_out) {
  constexpr std::size_t enough_rows = 128;
  // A fiftieth of an export's, so that it holds on other rows too.
  constexpr double tolerance = 2e-5;
  const DatasetView& data = held_out.data();
  std::vector<double> x;  // each row's inputs and predictions, as a noise network reads them
  for (const std::size_t at : held_out.sample(enough_rows).positions) {
    const double* const row = data.row(held_out.rows()[at]);
    const double* const predicted = held_out.predictions().data() + at * parts.outputs;
    x.insert(x.end(), row, row + parts.inputs);
    x.insert(x.end(), predicted, predicted + parts.outputs);
  }
  const bool monotonic = std::ranges::any_of(parts.monotonic, [](int sign) { return sign != 0; });
  for (auto* networks : {&parts.members, &parts.uncertainty.networks}) {
    for (Member& member : *networks) {
      member.single_precision = member.single_precision &&
                                (!monotonic || keeps_order(member.mlp)) &&
                                keeps_digits(member, x, parts.inputs + parts.outputs, tolerance);
    }
  }
}

}  // namespace bpnn::detail
