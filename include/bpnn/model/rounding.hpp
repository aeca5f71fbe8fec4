#pragma once

#include <bpnn/model/member.hpp>

// The numbers of members in single precision.
namespace bpnn::detail {

/// The nearest float, or zero for a number whose products could be subnormal, which is slow.
inline float nearest_float(double value) { return flush_tiny(static_cast<float>(value)); }

/// Calls `visit` with each list of a member's numbers that single precision rounds.
template <class AnyMember, class Visit>
void for_learned_numbers(AnyMember& member, Visit visit) {
  for (auto& encoding : member.encoder.inputs) {
    visit(std::span(encoding.table.values));
  }
  for (auto& embedding : member.encoder.embeddings) {
    visit(std::span(embedding.values));
  }
  for (auto& layer : member.mlp.layers) {
    visit(std::span(layer.weights.data(), layer.weights.size()));
    visit(std::span(layer.biases.data(), layer.biases.size()));
  }
}

/// Makes the members hold just what they compute with, and what a file stores.
inline void round_single_precision(std::span<Member> members) {
  for (Member& member : members) {
    if (member.single_precision) {
      for_learned_numbers(member, [](std::span<double> values) {
        std::ranges::transform(values, values.begin(), nearest_float);
      });
    }
  }
}

inline std::vector<Member> in_double_precision(std::vector<Member> members) {
  for (Member& member : members) {
    member.single_precision = false;
  }
  return members;
}

}  // namespace bpnn::detail
