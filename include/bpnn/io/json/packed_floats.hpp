#pragma once

#include <bit>
#include <bpnn/io/json/document.hpp>

// Floats as text: their bytes, lowest first, in base64 (RFC 4648). That takes half the room of
// decimals, keeps every bit, and is many times quicker to write and to read.
namespace bpnn::detail {

inline constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// A float must hold each of the `values`.
inline std::string packed_floats(std::span<const double> values) {
  std::string packed;
  std::uint64_t pending = 0;
  unsigned bits = 0;  // the lowest of `pending`, which are not yet written
  for (const double value : values) {
    const auto word = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    for (unsigned shift = 0; shift < 32; shift += 8) {
      pending = pending << 8U | (word >> shift & 255U);
    }
    for (bits += 32; bits >= 6; bits -= 6) {
      packed += base64_digits[pending >> (bits - 6) & 63U];
    }
  }
  if (bits > 0) {
    packed += base64_digits[pending << (6 - bits) & 63U];
  }
  return packed.append((4 - packed.size() % 4) % 4, '=');
}

inline std::vector<double> unpacked_floats(const Field& field) {
  static constexpr auto digit_values = [] {
    std::array<std::uint8_t, 256> table{};
    table.fill(64);
    for (std::uint8_t digit = 0; digit < 64; ++digit) {
      table[static_cast<unsigned char>(base64_digits[digit])] = digit;
    }
    return table;
  }();
  std::string packed = field.string();
  packed.erase(packed.find_last_not_of('=') + 1);
  std::vector<double> values;
  std::uint64_t pending = 0;
  unsigned bits = 0;
  for (const char c : packed) {
    const unsigned digit = digit_values[static_cast<unsigned char>(c)];
    if (digit == 64) {
      field.reject("expected floats in base64, got another character");
    }
    pending = pending << 6U | digit;
    bits += 6;
    if (bits >= 32) {
      std::uint32_t word = 0;
      for (unsigned shift = 0; shift < 32; shift += 8) {
        bits -= 8;
        word |= static_cast<std::uint32_t>(pending >> bits & 255U) << shift;
      }
      if (!std::isfinite(values.emplace_back(std::bit_cast<float>(word)))) {
        field.reject("expected finite numbers, got ", values.back());
      }
    }
  }
  if (bits >= 6) {
    field.reject("expected floats in base64, got a part of one at the end");
  }
  return values;
}

}  // namespace bpnn::detail
