#pragma once

#include <bpnn/network/snapshot.hpp>
#include <functional>
#include <string_view>
#include <utility>
#include <variant>

namespace bpnn::detail {

/// What a checkpoint holds, whatever the network's type.
struct CheckpointContent {
  using Setting = std::variant<bool*, std::size_t*, double*>;

  std::vector<std::pair<const char*, std::string_view>> type_names;
  std::vector<std::size_t> layers;
  std::vector<std::pair<const char*, Setting>> settings;
  /// Throws for bad settings, and otherwise returns the size of the optimizer's state with them.
  std::function<std::size_t()> check_settings;
  double largest_number = 0;  // that the network can store

  std::uint64_t seed = 0;
  Snapshot<double> present{};
  std::vector<bool> frozen{};
  ValidationProgress<double> early_stopping{};
};

}  // namespace bpnn::detail
