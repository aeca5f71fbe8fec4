#pragma once

#include <bpnn/kernels/lanes.hpp>
#include <bpnn/model/encoder.hpp>

namespace bpnn::detail {

/// `Encoder::encode` on SIMD vectors, for an encoder that only centres and scales the inputs in
/// their order, as that of an imported network does.
class PackedScaling {
 public:
  explicit PackedScaling(const Encoder& encoder)
      : centres_(encoder.inputs.size()),
        scales_(encoder.inputs.size()),
        applies_(encoder.embeddings.empty()) {
    for (std::size_t i = 0; i < encoder.inputs.size(); ++i) {
      const InputEncoding& one = encoder.inputs[i];
      applies_ =
          applies_ && one.input == i && one.features() == 1 && one.log_from <= 0 && !one.clipped;
      centres_.data()[i] = one.centre;
      scales_.data()[i] = one.scale;
    }
    std::fill_n(scales_.data() + scales_.size(), max_lanes, 1);
  }

  /// Whether the encoder is of that kind.
  bool applies() const { return applies_; }

  /// `out` must be padded like a `Buffer`.
  double* encode(const double* x, double* out) const {
    using V = Pack<double>;
    const std::size_t count = centres_.size();
    for (std::size_t i = 0; i < count; i += V::size) {
      const V raw = load_first<V>(x + i, std::min(V::size, count - i));
      const V scaled = (raw - load<V>(centres_.data() + i)) / load<V>(scales_.data() + i);
      const V infinity(std::numeric_limits<double>::infinity());
      store_at(out + i, select(raw <= infinity, scaled, V(0)));  // a missing value gives 0
    }
    return out + count;
  }

 private:
  Buffer<double> centres_;
  Buffer<double> scales_;
  bool applies_;
};

}  // namespace bpnn::detail
