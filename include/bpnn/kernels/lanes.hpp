#pragma once

// Moves values between memory and the lanes of SIMD vectors.

#include <algorithm>
#include <array>
#include <bpnn/core/padding.hpp>
#include <bpnn/kernels/simd.hpp>
#include <limits>
#include <utility>

namespace bpnn::detail {

using simd::constant;
using simd::Lane;
using simd::multiply_add;
using simd::Pack;
using simd::select;

template <class T>
BPNN_INLINE T load(const Lane<T>* from) {
  if constexpr (std::floating_point<T>) {
    return *from;
  } else {
    T result;
    result.data = *reinterpret_cast<const typename Register<Lane<T>, T::size>::Unaligned*>(from);
    return result;
  }
}

template <class T>
BPNN_INLINE void store_at(Lane<T>* to, const T& value) {
  if constexpr (std::floating_point<T>) {
    *to = value;
  } else {
    *reinterpret_cast<typename Register<Lane<T>, T::size>::Unaligned*>(to) = value.data;
  }
}

/// Reads only `count` values, from 1 to a whole vector. The other lanes are zero.
template <class V>
BPNN_INLINE V load_first(const Lane<V>* from, std::size_t count) {
  V result;
  V::Instructions::load_first(result.data, from, count);
  return result;
}

/// Writes only `count` values, from 1 to a whole vector.
template <class V>
BPNN_INLINE void store_first(Lane<V>* to, const V& value, std::size_t count) {
  V::Instructions::store_first(to, value.data, count);
}

/// Lanes of ones, then lanes of zeros. A load from the right place gives any mask of first lanes.
template <class Real>
inline constexpr auto lane_masks = [] {
  std::array<Bits<Real>, 2 * max_lanes> table{};
  std::fill_n(table.begin(), max_lanes, ~Bits<Real>{0});
  return table;
}();

/// Zeroes the lanes from `count` on, whatever they hold.
template <class V>
BPNN_INLINE V keep_first(const V& values, std::size_t count) {
  using Unaligned = typename Register<Bits<Lane<V>>, V::size>::Unaligned;
  const auto* const mask = lane_masks<Lane<V>>.data() + max_lanes - std::min(count, max_lanes);
  V result;
  result.data = BPNN_BIT_CAST(decltype(values.data), BPNN_BIT_CAST(LaneBits<V>, values.data) &
                                                         *reinterpret_cast<const Unaligned*>(mask));
  return result;
}

template <class V, std::size_t... I>
BPNN_INLINE auto add_halves(const V& values, std::index_sequence<I...> /*half*/) {
  simd::Vector<Lane<V>, sizeof...(I)> result;
  result.data = BPNN_SHUFFLE(values.data, values.data, I...) +
                BPNN_SHUFFLE(values.data, values.data, (I + sizeof...(I))...);
  return result;
}

/// The sum of the lanes.
template <class V>
BPNN_INLINE Lane<V> sum(const V& values) {
  if constexpr (V::size == 1) {
    return values.get(0);
  } else if constexpr (V::size == 2) {
    return values.get(0) + values.get(1);
  } else {
    return sum(add_halves(values, std::make_index_sequence<V::size / 2>()));
  }
}

/// Zero for numbers so small that their products would be subnormal, which is slow.
template <class T>
BPNN_INLINE T flush_tiny(const T& x) {
  using Limits = std::numeric_limits<Lane<T>>;
  return select(simd::abs(x) < T(Limits::min() / Limits::epsilon()), T(0), x);
}

/// Applies a function written for scalars to each lane.
template <class T, class Function, class... More>
BPNN_INLINE T each_lane(Function function, const T& first, const More&... more) {
  if constexpr (std::floating_point<T>) {
    return static_cast<T>(function(first, more...));
  } else {
    std::array<Lane<T>, T::size> results;
    for (std::size_t i = 0; i < T::size; ++i) {
      results[i] = static_cast<Lane<T>>(function(first.get(i), more.get(i)...));
    }
    return load<T>(results.data());
  }
}

/// Values of type `T`, a scalar or a SIMD vector, that lie `stride` numbers apart.
template <class T>
struct Strided {
  Lane<T>* data;
  std::size_t stride;

  BPNN_INLINE T operator[](std::size_t i) const { return load<T>(data + i * stride); }
  BPNN_INLINE void set(std::size_t i, const T& value) const { store_at(data + i * stride, value); }
};

/// Rows of contiguous values that begin `stride` apart. With a stride of 0, all rows are the same.
template <class Value>
struct MatrixView {
  Value* data = nullptr;
  std::size_t stride = 0;

  BPNN_INLINE Value* row(std::size_t r) const { return data + r * stride; }
};

}  // namespace bpnn::detail
