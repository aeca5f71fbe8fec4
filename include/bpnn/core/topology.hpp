#pragma once

#include <bpnn/core/buffer.hpp>
#include <bpnn/core/errors.hpp>
#include <bpnn/core/layer.hpp>
#include <cstddef>
#include <initializer_list>
#include <utility>
#include <vector>

namespace bpnn {

inline constexpr std::size_t max_layers = 100;              ///< Layers, counting the inputs.
inline constexpr std::size_t max_width = 1'000'000;         ///< Units in one layer.
inline constexpr std::size_t max_parameters = 100'000'000;  ///< Weights and biases in all.

namespace detail {

/// The layers of a network, with parameters either packed (`padding` 1) or in whole SIMD vectors.
class Layout {
 public:
  BPNN_API Layout(const std::vector<std::size_t>& sizes, std::size_t padding);

  const std::vector<Layer>& layers() const { return layers_; }
  const Layer& back() const { return layers_.back(); }
  std::size_t inputs() const { return layers_.front().inputs; }
  std::size_t outputs() const { return back().outputs; }
  std::size_t parameters() const { return back().biases + round_up(outputs(), padding_); }
  std::size_t units() const { return back().unit + outputs(); }
  std::size_t padded_units() const { return back().slot + round_up(outputs(), max_lanes); }

  template <class Visit>
  BPNN_INLINE void forwards(Visit visit) const {
    for (const Layer& layer : layers_) {
      visit(layer);
    }
  }

  /// Visits all but the first layer, last first.
  template <class Visit>
  BPNN_INLINE void backwards(Visit visit) const {
    for (const Layer* layer = &back(); !layer->first; --layer) {
      visit(*layer);
    }
  }

 private:
  std::vector<Layer> layers_;
  std::size_t padding_;
};

}  // namespace detail

/// The widths of a network's layers, inputs first: `{2, 4, 1}` has one hidden layer of four units.
class Topology {
 public:
  /// Throws `std::invalid_argument` for an empty layer or a size past the limits.
  BPNN_API Topology(std::vector<std::size_t> sizes);
  /// The same from a brace list.
  Topology(std::initializer_list<std::size_t> sizes) : Topology(std::vector(sizes)) {}

  /// The widths as given.
  const std::vector<std::size_t>& sizes() const { return sizes_; }
  /// Layers that have weights: one fewer than `sizes()`.
  std::size_t depth() const { return sizes_.size() - 1; }
  /// The first width.
  std::size_t inputs() const { return sizes_.front(); }
  /// The last width.
  std::size_t outputs() const { return sizes_.back(); }
  /// The number of weights and biases.
  std::size_t parameters() const { return layout_.parameters(); }
  /// Offsets into the flat parameters, for the library's own use.
  const detail::Layout& layout() const { return layout_; }

 private:
  BPNN_API static std::vector<std::size_t> checked(std::vector<std::size_t> sizes);

  std::vector<std::size_t> sizes_;
  detail::Layout layout_;
};

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/core/topology_impl.hpp>
#endif
