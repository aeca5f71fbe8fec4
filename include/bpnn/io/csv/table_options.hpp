#pragma once

#include <cstddef>
#include <optional>

namespace bpnn {

inline constexpr std::size_t max_table_bytes = 2000U << 20U;  ///< Of the text of a table.
inline constexpr std::size_t max_columns = 20'000;            ///< In a table.

/// Settles what `read_table` would otherwise work out.
struct TableOptions {
  std::size_t skip_lines = 0;       ///< Lines to ignore at the top. Plain titles need none.
  std::optional<char> separator{};  ///< A space means any run of spaces and tabs.
  std::optional<char> decimal{};    ///< A point or a comma.
  std::optional<bool> header{};     ///< Whether the first row names the columns.
};

}  // namespace bpnn
