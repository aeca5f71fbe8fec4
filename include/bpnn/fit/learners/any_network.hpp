#pragma once

#include <bpnn/model/mlp.hpp>
#include <bpnn/optimizers/sgd.hpp>
#include <memory>

namespace bpnn::detail {

/// The primitives of a `float` network with linear outputs, whatever its activation, so that the
/// code that trains it is compiled only once.
class AnyNetwork {
 public:
  virtual ~AnyNetwork() = default;
  virtual AnyActivation activation() const = 0;
  virtual std::span<float> parameters() = 0;
  virtual const float* forward(const float* x, std::size_t rows) = 0;
  /// Returns the gradient.
  virtual std::span<float> backward_from(const float* loss_gradient, std::size_t rows) = 0;
  virtual const float* input_gradient() = 0;
};

using NetworkFactory = std::unique_ptr<AnyNetwork> (*)(const Topology&);

template <class Activation>
class NetworkWith final : public AnyNetwork {
 public:
  explicit NetworkWith(const Topology& topology) : net_(topology) {}

  static std::unique_ptr<AnyNetwork> make(const Topology& topology) {
    return std::make_unique<NetworkWith>(topology);
  }

  AnyActivation activation() const override { return Activation{}; }
  std::span<float> parameters() override { return net_.parameters(); }
  const float* forward(const float* x, std::size_t rows) override {
    return net_.forward({x, {2, rows, net_.topology().inputs()}}).data();
  }
  std::span<float> backward_from(const float* loss_gradient, std::size_t rows) override {
    net_.backward_from({loss_gradient, {2, rows, net_.topology().outputs()}});
    return net_.gradient();
  }
  const float* input_gradient() override { return net_.input_gradient().data(); }

 private:
  Network<Activation, Sgd, SquaredError<>, float> net_;
};

}  // namespace bpnn::detail
