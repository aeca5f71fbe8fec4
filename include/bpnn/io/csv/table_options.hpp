#pragma once

#include <bpnn/data/calendar.hpp>
#include <bpnn/data/dataset_options.hpp>
#include <cstddef>
#include <optional>

namespace bpnn {

inline constexpr std::size_t max_table_bytes = 2000U << 20U;  ///< Of the text of a table.

/// Settles what `read_table` would otherwise work out.
struct TableOptions {
  std::size_t skip_lines = 0;       ///< Lines to ignore at the top. Plain titles need none.
  std::optional<char> separator{};  ///< A space means any run of spaces and tabs.
  std::optional<char> decimal{};    ///< A point or a comma.
  std::optional<bool> header{};     ///< Whether the first row names the columns.
  /// The name of the file's encoding, such as `windows-1252` or `utf-16`. Empty for UTF-8.
  std::string encoding{};
  /// Values that mean a gap, such as `-200`. If there are any, marks such as `NA` are ordinary
  /// labels, except among numbers and dates.
  std::vector<std::string> missing{};
  DateOrder date_order = DateOrder::unknown;  ///< For dates that do not show it.
};

}  // namespace bpnn
