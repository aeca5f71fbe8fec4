#pragma once

#include <vector>

// xtensor 0.26 moved its headers into folders.
#if __has_include(<xtensor/containers/xtensor.hpp>)
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/containers/xarray.hpp>
#include <xtensor/containers/xtensor.hpp>
#include <xtensor/generators/xbuilder.hpp>
#include <xtensor/io/xio.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#include <xtensor/views/xview.hpp>
#else
#include <xtensor/xadapt.hpp>
#include <xtensor/xarray.hpp>
#include <xtensor/xbuilder.hpp>
#include <xtensor/xio.hpp>
#include <xtensor/xmanipulation.hpp>
#include <xtensor/xtensor.hpp>
#include <xtensor/xview.hpp>
#endif

namespace bpnn {

/// An owning xtensor array of any rank. It names its storage, because that of `xt::xarray` changes
/// with `XTENSOR_USE_XSIMD` and `-march`, and so cannot safely pass between source files.
template <class Real>
using Array = xt::xarray_container<std::vector<Real>, xt::layout_type::row_major>;

}  // namespace bpnn
