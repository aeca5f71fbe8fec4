#pragma once

#include <bpnn/data/view.hpp>
#include <bpnn/model/member.hpp>

namespace bpnn::detail {

/// The outputs that every member with a share fits on the log scale.
inline Indices log_scale_outputs(const std::vector<Member>& members, std::size_t outputs) {
  Indices list = first_indices(outputs);
  for (const Member& member : members) {
    for (std::size_t k = 0; k < member.shares.size(); ++k) {
      if (member.shares[k] > 0 && !member.encoder.targets[k].logarithm) {
        std::erase(list, member.encoder.targets[k].output);
      }
    }
  }
  return list;
}

}  // namespace bpnn::detail
