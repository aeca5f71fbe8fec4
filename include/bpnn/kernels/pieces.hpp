#pragma once

#include <bpnn/kernels/lanes.hpp>

namespace bpnn::detail {

template <class Half, std::size_t... I>
BPNN_INLINE auto join(const Half& low, [[maybe_unused]] const Half& high,
                      std::index_sequence<I...> /*lanes*/) {
  simd::Vector<Lane<Half>, sizeof...(I)> result;
  if constexpr (Half::size == 1) {
    result.data = decltype(result.data){low.data, high.data};
  } else {
    result.data = BPNN_SHUFFLE(low.data, high.data, I...);
  }
  return result;
}

/// The lanes from `First` on.
template <std::size_t First, class V, std::size_t... I>
BPNN_INLINE auto some_lanes(const V& values, std::index_sequence<I...> /*lanes*/) {
  simd::Vector<Lane<V>, sizeof...(I)> result;
  if constexpr (sizeof...(I) == 1) {
    result.data = values.get(First);
  } else {
    result.data = BPNN_SHUFFLE(values.data, values.data, (First + I)...);
  }
  return result;
}

/// `load_first` in halves, quarters and so on, for a `count` that the compiler knows. The processor
/// hands a fresh store on to a load only if neither is masked, and the load lies within the store.
template <class V>
BPNN_INLINE V load_in_pieces(const Lane<V>* from, std::size_t count) {
  if constexpr (V::size > 1) {
    using Half = simd::Vector<Lane<V>, V::size / 2>;
    if (count < V::size) {
      return join(load_in_pieces<Half>(from, count),
                  count > Half::size ? load_in_pieces<Half>(from + Half::size, count - Half::size)
                                     : Half(0),
                  std::make_index_sequence<V::size>());
    }
  }
  return load<V>(from);
}

/// Likewise for `store_first`.
template <class V>
BPNN_INLINE void store_in_pieces(Lane<V>* to, const V& values, std::size_t count) {
  if constexpr (V::size > 1) {
    constexpr std::size_t half = V::size / 2;
    if (count < V::size) {
      store_in_pieces(to, some_lanes<0>(values, std::make_index_sequence<half>()), count);
      if (count > half) {
        store_in_pieces(to + half, some_lanes<half>(values, std::make_index_sequence<half>()),
                        count - half);
      }
      return;
    }
  }
  store_at(to, values);
}

}  // namespace bpnn::detail
