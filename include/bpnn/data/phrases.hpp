#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

// Parts of messages.
namespace bpnn::detail {

/// Users' text for a message: in quotes, on one line, and cut short between letters if it is long.
inline std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 80;
  std::string shown = "\"";
  for (const char c : text) {
    const unsigned byte = static_cast<unsigned char>(c);
    if (shown.size() > longest && byte >> 6U != 0b10) {
      return shown + "...\"";
    }
    shown += byte < ' ' ? ' ' : c;
  }
  return shown + '"';
}

/// The first few items, and how many more there are.
inline std::string first_few(const std::vector<std::string>& items, std::size_t shown = 5,
                             const char* separator = ", ") {
  std::string list;
  for (std::size_t i = 0; i < std::min(shown, items.size()); ++i) {
    list += (i > 0 ? separator : "") + items[i];
  }
  return items.size() > shown ? list + " and " + std::to_string(items.size() - shown) + " more"
                              : list;
}

/// Names for a message that says which there are.
inline std::string quoted_list(std::vector<std::string> names, std::size_t shown = 30) {
  for (std::string& name : names) {
    name = in_quotes(name);
  }
  return first_few(names, shown);
}

/// "1 row" or "2 rows".
inline std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

}  // namespace bpnn::detail
