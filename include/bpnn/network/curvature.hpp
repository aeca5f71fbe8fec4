#pragma once

#include <bpnn/network/workspace.hpp>

namespace bpnn::detail {

/// The Gauss-Newton terms of a squared error. The Jacobian J is built one block of rows and one
/// output at a time, so memory does not grow with the rows.
template <class Activation, class Loss, class Real>
class Curvature {
 public:
  explicit Curvature(const Topology& topology) : layout_(topology.layout()) {}

  /// Sets the upper triangle of JᵀJ / rows.
  void measure(const Real* parameters, const Rows<Real>& rows, Real* curvature) {
    Real keep = 0;
    for (std::size_t r = 0; r < rows.count; r += block_rows) {
      const Rows<Real> block = rows.slice(layout_, r, block_rows);
      pass_.forward(layout_, parameters, Loss{}, block.inputs, block.count);
      jacobian_.resize(std::max(jacobian_.size(), layout_.parameters() * pass_.stride()));
      for (std::size_t k = 0; k < layout_.outputs(); ++k) {
        seed_deltas(block, k);
        pass_.backward(layout_, parameters);
        fill_jacobian(block);
        multiply_by_transpose(jacobian_.data(), layout_.parameters(), block.count, pass_.stride(),
                              1 / static_cast<Real>(rows.count), std::exchange(keep, 1), curvature);
      }
    }
  }

 private:
  using Wide = Pack<Real>;

  void seed_deltas(const Rows<Real>& block, std::size_t output) {
    const std::size_t unit = layout_.back().unit + output;
    std::fill_n(pass_.deltas(layout_.back().unit), layout_.outputs() * pass_.stride(), Real{0});
    Real* const deltas = pass_.deltas(unit);
    pass_.for_packs([&](std::size_t r) {
      store_at(deltas + r,
               activation_slope<typename Loss::Output>(load<Wide>(pass_.sums(unit) + r),
                                                       load<Wide>(pass_.outputs(unit) + r)));
    });
    for (std::size_t r = 0; block.weights != nullptr && r < block.count; ++r) {
      deltas[r] *= std::sqrt(block.weights[r]);
    }
  }

  /// One line for each parameter.
  void fill_jacobian(const Rows<Real>& block) {
    Real* line = jacobian_.data();
    for (const Layer& layer : layout_.layers()) {
      for (std::size_t i = 0; i < layer.inputs; ++i) {
        const Real* const input =
            layer.first ? input_line(block, i) : pass_.outputs(layer.unit - layer.inputs + i);
        for (std::size_t j = 0; j < layer.outputs; ++j, line += pass_.stride()) {
          const Real* const delta = pass_.deltas(layer.unit + j);
          pass_.for_packs([=](std::size_t r) {
            store_at(line + r, load<Wide>(input + r) * load<Wide>(delta + r));
          });
        }
      }
      line = std::copy_n(pass_.deltas(layer.unit), layer.outputs * pass_.stride(), line);
    }
  }

  const Real* input_line(const Rows<Real>& block, std::size_t column) {
    Real* const line = pass_.spare_line();
    for (std::size_t r = 0; r < block.count; ++r) {
      line[r] = block.inputs[r * layout_.inputs() + column];
    }
    return line;
  }

  Layout layout_;
  BatchPass<Activation, Real> pass_;
  Buffer<Real> jacobian_;
};

}  // namespace bpnn::detail
