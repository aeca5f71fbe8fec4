#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace bpnn::detail {

/// Numbers the different values in the order in which they come. `std::unordered_map` allocates for
/// each, which is most of the time that a column of a million identifiers or timestamps takes.
/// `Key` is what a value is looked up by.
template <class Value, class Key = Value>
class Distinct {
 public:
  /// Each new value is added to `values`, which must be empty and outlive it.
  explicit Distinct(std::vector<Value>& values) : values_(values) {}

  std::size_t position(Key key) {
    if (2 * values_.size() >= slots_.size()) {
      grow();
    }
    // libc++ hashes a double to its own bits, of which a whole number's lowest are all zero.
    const std::uint64_t bits = std::hash<Key>()(key);
    const auto hash =
        static_cast<std::uint32_t>(((bits ^ (bits >> 32U)) * 0x9e3779b97f4a7c15U) >> 32U);
    Slot& slot = find(hash, [&](const Slot& other) {
      return other.hash == hash && values_[other.position] == key;
    });
    if (slot.position == vacant) {
      slot = {hash, static_cast<std::uint32_t>(values_.size())};
      values_.emplace_back(key);
    }
    return slot.position;
  }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;

  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t position = vacant;
  };

  /// The first slot from that of the hash on which matches or is vacant.
  template <class Matches>
  Slot& find(std::uint32_t hash, Matches matches) {
    for (std::size_t at = hash;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.position == vacant || matches(slot)) {
        return slot;
      }
    }
  }

  void grow() {
    std::vector<Slot> old(slots_.empty() ? 16 : 2 * slots_.size());
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.position != vacant) {
        find(slot.hash, [](const Slot&) { return false; }) = slot;
      }
    }
  }

  std::vector<Value>& values_;
  std::vector<Slot> slots_;  // a power of two, at most half of them taken
};

}  // namespace bpnn::detail
