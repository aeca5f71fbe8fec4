#pragma once

#include <bpnn/io/export/c/frame.hpp>
#include <bpnn/io/export/precision.hpp>
#include <charconv>

namespace bpnn::detail {

/// The size of the smallest integer that holds every code.
inline std::size_t code_bytes_for(std::size_t largest) {
  return largest <= UINT8_MAX ? 1 : largest <= UINT16_MAX ? 2 : 4;
}

inline void add_code_array(const std::string& name, const std::vector<std::size_t>& codes,
                           CCode& code) {
  code.add_array("@code", name, codes.size(), 20,
                 [&](std::size_t i) { return std::to_string(codes[i]); });
}

/// The floating-point type of a header, and how it writes and reads its constants.
struct CReals {
  bool single;

  const char* type() const { return single ? "float" : "double"; }
  std::size_t bytes() const { return single ? 4 : 8; }

  std::string literal(double value) const {
    if (!std::isfinite(value)) {
      reject_not_finite(value);
    }
    std::array<char, 32> digits{};
    char* const first = digits.data();
    constexpr auto style = std::chars_format::scientific;
    char* const last = single ? std::to_chars(first, first + 32, narrowed(value), style).ptr
                              : std::to_chars(first, first + 32, value, style).ptr;
    return std::string(first, last) + (single ? "f" : "");
  }

  /// All that `c_runtime::reader` needs, for a header whose largest array has so many `numbers`.
  void add_types(std::size_t numbers, std::size_t code_bytes, CCode& code) const {
    if (!single) {
      code.add(
          "\n#if DBL_MANT_DIG < 53\n#error \"This compiler's double has only 32 bits. Export $ "
          "again with --float or ExportOptions::single_precision.\"\n#endif\n");
    }
    add_platform(numbers * bytes(), code);
    code.add("\ntypedef uint", 8 * code_bytes, "_t @code;\ntypedef uint", 8 * bytes(),
             "_t @bits;\n#define @INFINITY_BITS ((@bits)", single ? "0xFF << 23" : "0x7FF << 52",
             ")\n#define @math(function) ", single ? "(float)function##f" : "function", '\n');
    add_flash_reader("@code_at", "@code",
                     code_bytes == 1   ? "byte"
                     : code_bytes == 2 ? "word"
                                       : "dword",
                     code);
    add_flash_reader("@number_at", "$_real", single ? "float" : "", code);
  }

  void add_array(const std::string& name, const std::vector<double>& numbers, CCode& code) const {
    code.add_array("$_real", name, numbers.size(), single ? 5 : 3,
                   [&](std::size_t i) { return literal(numbers[i]); });
  }
};

}  // namespace bpnn::detail
