#pragma once

#include <bpnn/core/topology.hpp>

namespace bpnn {

namespace detail {

Layout::Layout(const std::vector<std::size_t>& sizes, std::size_t padding) : padding_(padding) {
  layers_.push_back(Layer::front(sizes[0], sizes[1], padding, sizes.size() == 2));
  for (std::size_t l = 2; l < sizes.size(); ++l) {
    layers_.push_back(layers_.back().next(sizes[l], padding, l + 1 == sizes.size()));
  }
}

}  // namespace detail

Topology::Topology(std::vector<std::size_t> sizes)
    : sizes_(checked(std::move(sizes))), layout_(sizes_, 1) {
  if (parameters() > max_parameters) {
    detail::reject("layers: expected at most ", max_parameters, " weights and biases, got ",
                   parameters());
  }
}

std::vector<std::size_t> Topology::checked(std::vector<std::size_t> sizes) {
  if (sizes.size() < 2 || sizes.size() > max_layers) {
    detail::reject("layers: expected 2 to ", max_layers,
                   " widths, as in {inputs, hidden, outputs}, got ", sizes.size());
  }
  for (std::size_t l = 0; l < sizes.size(); ++l) {
    if (sizes[l] == 0 || sizes[l] > max_width) {
      detail::reject("layers[", l, "]: expected a width of 1 to ", max_width, ", got ", sizes[l]);
    }
  }
  return sizes;
}

}  // namespace bpnn
