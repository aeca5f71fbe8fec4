#pragma once

#include <bpnn/core/layer.hpp>
#include <bpnn/core/random.hpp>
#include <bpnn/kernels/dispatch.hpp>

namespace bpnn::detail {

/// Which hidden units are dropped (Srivastava and others, 2014). That is a hash of the key, the
/// layer, the row and the unit, so it does not depend on blocks, threads or instruction sets.
struct Dropout {
  double rate = 0;
  std::uint64_t key = 0;
  std::uint64_t first_row = 0;

  /// A network's masks follow from its seed and its steps, as its shuffles do from its epochs.
  static Dropout at_step(double rate, std::uint64_t seed, std::uint64_t steps) {
    return {rate, rate == 0 ? 0 : Random(~seed, steps).bits()};
  }

  Dropout after(std::uint64_t rows) const { return {rate, key, first_row + rows}; }
};

template <class Real>
inline constexpr std::array<Bits<Real>, max_lanes> lane_numbers{0, 1, 2,  3,  4,  5,  6,  7,
                                                                8, 9, 10, 11, 12, 13, 14, 15};

/// Numbers on [1, 2) that depend on the low 32 bits of each counter, by MurmurHash3's finaliser.
template <class V>
BPNN_INLINE V hash_to_unit_range(const LaneBits<V>& counters) {
  using Word = Bits<Lane<V>>;
  constexpr Word low = 0xffffffff;
  LaneBits<V> x = counters & low;
  x = ((x ^ (x >> 16U)) * 0x85ebca6bU) & low;
  x = ((x ^ (x >> 13U)) * 0xc2b2ae35U) & low;
  constexpr unsigned spare_digits = std::numeric_limits<Lane<V>>::digits - 24;
  V result;
  result.data = BPNN_BIT_CAST(decltype(result.data),
                              ((x >> 9U) << spare_digits) | std::bit_cast<Word>(Lane<V>{1}));
  return result;
}

/// Zeroes a layer's dropped `outputs` and their `slopes`, unless those are null, and scales the
/// others so that their mean stays the same. Both must be padded like a `Buffer`.
template <class Real>
BPNN_NOINLINE BPNN_API void drop_units(const Dropout& dropout, const Layer& layer, std::size_t rows,
                                       Real* outputs, Real* slopes) {
  const auto first = static_cast<Bits<Real>>(Random(dropout.key, layer.index).bits() +
                                             dropout.first_row * layer.outputs);
  const auto threshold = static_cast<float>(1 + dropout.rate);
  const auto gain = static_cast<Real>(1 / (1 - dropout.rate));
  dispatch<Real>([=, count = rows * layer.outputs]<class V>() BPNN_INLINE_LAMBDA {
    LaneBits<V> counters;
    std::memcpy(&counters, lane_numbers<Real>.data(), sizeof(counters));
    counters += first;
    for (std::size_t i = 0; i < count; i += V::size, counters += Bits<Real>{V::size}) {
      const V factor = select(hash_to_unit_range<V>(counters) < V(threshold), V(0), V(gain));
      store_at(outputs + i, load<V>(outputs + i) * factor);
      if (slopes != nullptr) {
        store_at(slopes + i, load<V>(slopes + i) * factor);
      }
    }
  });
}

BPNN_PREBUILT(void drop_units(const Dropout&, const Layer&, std::size_t, float*, float*));
BPNN_PREBUILT(void drop_units(const Dropout&, const Layer&, std::size_t, double*, double*));

}  // namespace bpnn::detail
