#pragma once

#include <bpnn/model/mlp.hpp>

namespace bpnn {

/// A copy of the network's present weights.
template <class Activation, class Optimizer, class Loss, class Real>
Mlp to_mlp(const Network<Activation, Optimizer, Loss, Real>& net) {
  Mlp mlp = detail::mlp_from(net.topology(), net.parameters().data(), Linear{}, Linear{});
  for (std::size_t l = 0; l + 1 < mlp.layers.size(); ++l) {
    mlp.layers[l].activation =
        detail::Hidden<Activation>::visit(l, []<class Own>() { return AnyActivation(Own{}); });
  }
  if constexpr (!std::same_as<Loss, CrossEntropy>) {
    mlp.layers.back().activation = typename Loss::Output{};
  } else if (mlp.outputs() == 1) {
    mlp.layers.back().activation = Sigmoid{};
  } else {
    mlp.softmax = true;
  }
  return mlp;
}

/// A network of the type `Net` with the widths and weights of `mlp`, to train it further. The other
/// arguments are those of its constructor. Throws `std::invalid_argument` unless the activations
/// are the same, so the two always predict alike.
template <class Net>
Net from_mlp(const Mlp& mlp, const typename Net::Optimizer& optimizer = {},
             const NetworkOptions& options = {}, const typename Net::Loss& loss = {}) {
  detail::validate(mlp, "mlp");
  Net net(detail::topology_of(mlp), optimizer, options, loss);
  const Mlp own = to_mlp(net);
  if (own.softmax != mlp.softmax) {
    detail::reject("mlp: it has ", mlp.softmax ? "a" : "no", " softmax, so the network ",
                   mlp.softmax ? "needs" : "cannot have", " the loss bpnn::CrossEntropy");
  }
  typename Net::Real* parameters = net.parameters().data();
  for (std::size_t l = 0; l < mlp.layers.size(); ++l) {
    const std::string_view theirs = mlp.layers[l].activation.name();
    if (const std::string_view ours = own.layers[l].activation.name(); ours != theirs) {
      detail::reject("mlp.layers[", l, "]: its activation is ", theirs, ", but the network's is ",
                     ours,
                     l + 1 < mlp.layers.size() ? "; bpnn::PerLayer gives each layer its own"
                                               : "; the loss decides that of the outputs");
    }
    parameters = detail::flatten(mlp.layers[l], parameters);
  }
  detail::check_finite("mlp", net.parameters().data(), 1, net.parameters().size());
  return net;
}

}  // namespace bpnn
