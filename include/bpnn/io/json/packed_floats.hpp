#pragma once

#include <bit>
#include <bpnn/io/json/document.hpp>
#include <xtl/xbase64.hpp>

// Floats as text: their bytes, lowest first, in base64 (RFC 4648). That takes half the room of
// decimals, keeps every bit, and is many times quicker to write and to read.
namespace bpnn::detail {

/// A float must hold each of the `values`.
inline std::string packed_floats(std::span<const double> values) {
  std::string bytes;
  for (const double value : values) {
    const auto word = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    for (unsigned shift = 0; shift < 32; shift += 8) {
      bytes += static_cast<char>(word >> shift);
    }
  }
  return xtl::base64encode(bytes);
}

inline std::vector<double> unpacked_floats(const Field& field) {
  const std::string packed = field.string();
  const std::size_t digits = packed.find_last_not_of('=') + 1;
  // xtl reads outside its table for a byte beyond ASCII, and stops at any other wrong one.
  const bool is_ascii = std::ranges::all_of(packed, [](unsigned char c) { return c < 0x80; });
  const std::string bytes = is_ascii ? xtl::base64decode(packed) : "";
  if (bytes.size() % 4 != 0 || (4 * bytes.size() + 2) / 3 != digits) {
    field.reject("expected whole floats in base64");
  }
  std::vector<double> values;
  for (auto byte = bytes.begin(); byte != bytes.end();) {
    std::uint32_t word = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
      word |= std::uint32_t{static_cast<unsigned char>(*byte++)} << shift;
    }
    if (!std::isfinite(values.emplace_back(std::bit_cast<float>(word)))) {
      field.reject("expected finite numbers, got ", values.back());
    }
  }
  return values;
}

}  // namespace bpnn::detail
