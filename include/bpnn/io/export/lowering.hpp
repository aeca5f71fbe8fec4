#pragma once

#include <bpnn/io/export/operations.hpp>
#include <bpnn/io/export/precision.hpp>

// Turns a model into the operations that the exports print.
namespace bpnn::detail {

/// What an export computes with.
enum class Arithmetic { doubles, floats, integers };

/// A sum of many numbers near one large value collects a rounding error from each. Exports subtract
/// that value from each member's offset, and add it back once.
struct CommonOffset {
  std::vector<double> subtracted;  ///< For each output. Zero where it would not help.
  std::vector<double> added;       ///< The same times the sum of the shares, which is nearly 1.

  CommonOffset(const std::vector<Member>& members, std::size_t outputs)
      : subtracted(outputs), added(outputs) {
    std::vector<double> shares(outputs);
    std::vector<std::size_t> counts(outputs);
    std::vector<bool> logarithm(outputs);
    for (const Member& member : members) {
      for (std::size_t k = 0; k < member.shares.size(); ++k) {
        const TargetEncoding& one = member.encoder.targets[k];
        subtracted[one.output] += member.shares[k] * one.offset;
        shares[one.output] += member.shares[k];
        ++counts[one.output];
        logarithm[one.output] = logarithm[one.output] || one.logarithm;
      }
    }
    for (std::size_t k = 0; k < outputs; ++k) {
      // A logarithm is there for values far below the offset, which subtracting would drown.
      subtracted[k] = counts[k] > 1 && !logarithm[k] ? subtracted[k] : 0;
      added[k] = subtracted[k] * shares[k];
    }
  }
};

inline void lower_networks(const std::vector<Member>& members,
                           const std::vector<double>& subtracted, Arithmetic arithmetic,
                           std::vector<Operation>& list) {
  for (const Member& member : members) {
    op::Encode encode{member.encoder.inputs, member.encoder.embeddings};
    for (InputEncoding& one : encode.numbers) {
      one.table = arithmetic == Arithmetic::floats ? interpolable<float>(one.table)
                                                   : interpolable<double>(one.table);
    }
    list.emplace_back(std::move(encode));
    list.insert(list.end(), member.mlp.layers.begin(), member.mlp.layers.end());
    if (member.mlp.softmax) {
      list.emplace_back(op::Softmax{});
    }
    op::Blend blend{member.encoder.targets, member.shares};
    for (TargetEncoding& target : blend.targets) {
      target.offset -= subtracted[target.output];
    }
    list.emplace_back(std::move(blend));
  }
}

inline std::vector<Operation> lower_prediction(const ModelParts& parts, Arithmetic arithmetic) {
  std::vector<Operation> list{op::Require{parts.inputs_that_take_gaps()}};
  const CommonOffset common(parts.members, parts.outputs);
  lower_networks(parts.members, common.subtracted, arithmetic, list);
  if (std::ranges::any_of(common.added, [](double amount) { return amount != 0; })) {
    list.emplace_back(op::Shift{common.added});
  }
  if (parts.offsets.table.width > 0) {
    list.emplace_back(parts.offsets);
  }
  const std::vector<Bounds> bounds =
      arithmetic == Arithmetic::floats ? float_bounds(parts.bounds) : parts.bounds;
  if (std::ranges::count(bounds, Bounds{}) < std::ssize(bounds)) {
    list.emplace_back(op::Limit{bounds});
  }
  return list;
}

inline std::vector<Operation> lower_interval(const ModelParts& parts, Arithmetic arithmetic,
                                             double level) {
  const auto& [outputs, networks, extrapolation] = parts.uncertainty;
  std::vector<Operation> list;
  lower_networks(networks, std::vector(parts.outputs, 0.0), arithmetic, list);
  op::Noise noise;
  op::Ends ends;
  for (const Calibration& known : outputs) {
    noise.constants.push_back(known.noise);
    noise.spread_weights.push_back(known.spread_weight);
    ends.scores.push_back(known.score_at(level));
  }
  const bool averages = std::ranges::any_of(parts.members, [](const Member& member) {
    return std::ranges::count(member.shares, 1.0) < std::ssize(member.shares);
  });
  if (!averages || std::ranges::max(noise.spread_weights) == 0) {
    noise.spread_weights.clear();
  }
  list.emplace_back(std::move(noise));
  if (parts.offsets.table.width > 0) {
    list.emplace_back(op::Narrow{parts.offsets.narrowing});
  }
  if (!parts.domain.empty()) {
    op::Widen widen{parts.domain, {}, extrapolation};
    for (std::size_t at = 0; at < parts.domain.size() * parts.outputs; ++at) {
      widen.worth.push_back(outputs[at % parts.outputs].worth[at / parts.outputs]);
    }
    list.emplace_back(std::move(widen));
  }
  list.emplace_back(std::move(ends));
  return list;
}

/// The intervals are for this `level`.
inline Program lowered(const ModelParts& parts, Arithmetic arithmetic, double level) {
  Program program{parts.inputs, parts.outputs, lower_prediction(parts, arithmetic)};
  for (const Calibration& known : parts.uncertainty.outputs) {
    program.relative.push_back(known.logarithm);
  }
  if (!parts.uncertainty.outputs.empty()) {
    program.interval = lower_interval(parts, arithmetic, level);
  }
  return program;
}

}  // namespace bpnn::detail
