#pragma once

#include <bpnn/model/ensemble.hpp>
#include <bpnn/model/group_offsets.hpp>
#include <bpnn/network/sample_pass.hpp>

namespace bpnn::detail {

/// Lets a `SamplePass` go backward through activations that are chosen at run time. Their slopes
/// are stored in the place of the sums.
struct StoredSlope {
  static constexpr bool vectorized = true;

  template <class T>
  BPNN_INLINE static T slope(T z, T /*y*/) {
    return z;
  }
};

template <class Real, class V = Pack<Real>>
using BackwardPass = SamplePass<StoredSlope, AcrossUnits<Real, V>>;

/// Writes the derivatives by the features, given the slopes and the last deltas in `memory`.
template <class Real>
void carry_to_features(const PackedMlp<Real>& network, Real* memory, Real* out) {
  dispatch<Real>([&network, memory, out]<class V>() BPNN_INLINE_LAMBDA {
    const BackwardPass<Real, V> pass(network.layout(), network.parameters(), memory);
    pass.backward();
    pass.input_gradient(out);
  });
}

/// The derivatives of an ensemble's weighted sum by its inputs.
class EnsembleJacobian {
 public:
  explicit EnsembleJacobian(const Ensemble& ensemble) : ensemble_(ensemble) {}

  /// For one sample, adds them to `out`, which is (outputs, inputs), and the sum itself to `mean`.
  void add(const double* x, double* out, double* mean) {
    ensemble_.each_encoded(x, 1,
                           [&](const Member& member, const auto& network, auto* features,
                               std::size_t /*first*/, std::size_t /*rows*/, double* y) {
                             add_member(member, network, features, x, y, out);
                             for (std::size_t k = 0; k < member.shares.size(); ++k) {
                               const TargetEncoding& target = member.encoder.targets[k];
                               mean[target.output] += member.shares[k] * target.decode(y[k]);
                             }
                           });
  }

 private:
  /// Sets `y` to the network's outputs, and overwrites the `features`.
  template <class Real>
  void add_member(const Member& member, const PackedMlp<Real>& network, Real* features,
                  const double* x, double* y, double* out) {
    const Layout& layout = network.layout();
    auto& memory = std::get<Buffer<Real>>(memories_);
    memory.grow(BackwardPass<Real>::memory_size(layout));
    const BackwardPass<Real> pass(layout, network.parameters(), memory.data());
    write_outputs(member.mlp, network.predict(features, 1, pass.sums().data), 1, y);

    slopes_.grow(layout.inputs());
    double* end = slopes_.data();
    for (const InputEncoding& encoding : member.encoder.inputs) {
      end = encoding.slopes(x[encoding.input], end);
    }

    Real* const deltas = pass.output_deltas().data;
    const auto last_slopes = pass.sums() + layout.back().slot;
    std::fill_n(deltas, round_up(layout.outputs(), max_lanes), Real{0});
    for (std::size_t k = 0; k < layout.outputs(); ++k) {
      for (std::size_t j = 0; j < layout.outputs(); ++j) {
        const double own = j == k ? 1 : 0;
        deltas[j] =
            static_cast<Real>((member.mlp.softmax ? y[k] * (own - y[j]) : own) * last_slopes[j]);
      }
      carry_to_features(network, memory.data(), features);
      const TargetEncoding& target = member.encoder.targets[k];
      // This stays out of the network, where a float might not hold it.
      const double factor = member.shares[k] * target.slope(y[k]);
      add_by_inputs(member.encoder, features, factor, out + target.output * ensemble_.inputs());
    }
  }

  template <class Real>
  void add_by_inputs(const Encoder& encoder, const Real* by_feature, double factor,
                     double* out) const {
    const double* slope = slopes_.data();
    for (const InputEncoding& encoding : encoder.inputs) {
      double total = 0;
      for (std::size_t left = encoding.features(); left > 0; --left) {
        total += *by_feature++ * *slope++;
      }
      out[encoding.input] += factor * total;
    }
  }

  const Ensemble& ensemble_;
  std::tuple<Buffer<double>, Buffer<float>> memories_;  // of a `SamplePass`
  Buffer<double> slopes_;                               // of the features by their inputs
};

/// Carries the `jacobian` of the members' mean `y` through these `offsets`.
inline void chain_offsets(const GroupOffsets& groups, const double* offsets, const double* y,
                          std::size_t inputs, double* jacobian) {
  const std::size_t outputs = groups.table.width;
  std::vector<double> factors(outputs);
  for (std::size_t k = 0; k < outputs; ++k) {
    factors[k] = groups.multiplies[k] ? std::exp(offsets[k]) : 1;
  }
  const double total = std::inner_product(y, y + outputs, factors.begin(), 0.0);
  for (std::size_t i = 0; i < inputs; ++i) {
    double of_total = 0;
    for (std::size_t k = 0; k < outputs; ++k) {
      of_total += jacobian[k * inputs + i] *= factors[k];
    }
    for (std::size_t k = 0; groups.normalises && k < outputs; ++k) {
      double& slope = jacobian[k * inputs + i];
      slope = (slope - y[k] * factors[k] / total * of_total) / total;
    }
  }
}

}  // namespace bpnn::detail
