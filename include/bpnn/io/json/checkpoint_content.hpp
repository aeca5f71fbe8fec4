#pragma once

#include <bpnn/network/snapshot.hpp>
#include <functional>
#include <string>
#include <utility>
#include <variant>

namespace bpnn::detail {

/// What a checkpoint holds, whatever the network's type.
struct CheckpointContent {
  using Setting = std::variant<bool*, std::size_t*, double*>;

  std::vector<std::pair<const char*, std::string>> type_names;
  std::vector<std::size_t> layers;
  std::vector<std::pair<const char*, Setting>> settings;
  /// Throws for bad settings, and otherwise returns the size of the optimizer's state with them.
  std::function<std::size_t()> check_settings;
  double largest_number = 0;  // that the network can store
  bool allows_dropout = true;

  std::uint64_t seed = 0;
  double dropout = 0;
  std::uint64_t rows_since_step = 0;
  Snapshot<double> present{};
  std::vector<bool> frozen{};
  ValidationProgress<double> early_stopping{};
};

}  // namespace bpnn::detail
