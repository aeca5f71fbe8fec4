// Lets bound functions take and return a bpnn::Array<double>, which Python sees as a NumPy array.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <bpnn/bpnn.hpp>

namespace nb = nanobind;

template <>
struct nb::detail::type_caster<bpnn::Array<double>> {
  NB_TYPE_CASTER(bpnn::Array<double>, const_name("numpy.ndarray"))

  bool from_python(handle source, std::uint8_t flags, cleanup_list* cleanup) {
    make_caster<ndarray<const double, c_contig, device::cpu>> given;
    if (!given.from_python(source, flags, cleanup)) {
      return false;
    }
    const auto& array = given.value;
    value.resize(std::vector<std::size_t>(array.shape_ptr(), array.shape_ptr() + array.ndim()));
    std::copy_n(array.data(), array.size(), value.data());
    return true;
  }

  /// NumPy takes over the memory, and frees it through the capsule.
  static handle from_cpp(Value array, rv_policy, cleanup_list*) {
    auto* const kept = new Value(std::move(array));
    const capsule owner(kept, [](void* memory) noexcept { delete static_cast<Value*>(memory); });
    return nb::cast(
               ndarray<numpy, double>(kept->data(), kept->dimension(), kept->shape().data(), owner))
        .release();
  }
};

namespace binding {

using namespace nb::literals;
using Array = bpnn::Array<double>;

/// Other Python threads run during a call that has this guard.
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

inline std::pair<Array, Array> ends_of(bpnn::Interval interval) {
  return {std::move(interval.lower), std::move(interval.upper)};
}

}  // namespace binding
