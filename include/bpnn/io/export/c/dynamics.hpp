#pragma once

#include <bpnn/dynamics/step_pass.hpp>
#include <bpnn/io/export/c/reals.hpp>
#include <bpnn/io/export/c/runtime.hpp>
#include <bpnn/io/export/c/runtime_dynamics.hpp>

namespace bpnn::detail {

/// Writes a dynamic model as a C header.
inline CHeader dynamics_header(const DynamicParts& parts, const std::string& name, CReals reals) {
  for (std::size_t signal = 0; reals.single && signal < parts.inputs + parts.outputs; ++signal) {
    check_variation(
        signal < parts.inputs ? text("input ", signal) : text("output ", signal - parts.inputs),
        parts.scaling.offset[signal], parts.scaling.scale[signal]);
  }
  std::vector<std::size_t> codes;
  std::vector<std::size_t> depths;
  std::vector<double> parameters;
  std::size_t values = 0;
  std::size_t units = 0;
  for (const DynamicNetwork& network : parts.networks) {
    codes.insert(codes.end(), {network.values.size(), network.units});
    for (const auto [signal, lag] : network.values) {
      codes.insert(codes.end(), {signal, lag});
    }
    depths.push_back(StepPass(network, parts.inputs, parts.outputs).depth());
    parameters.insert(parameters.end(), network.parameters.begin(), network.parameters.end());
    values = std::max(values, network.values.size());
    units = std::max(units, network.units);
  }
  const std::size_t code_bytes = code_bytes_for(std::ranges::max(codes));

  const std::size_t depth = std::max<std::size_t>(1, std::ranges::max(depths));

  CCode code{name};
  code.add(
      "#include <float.h>\n#include <math.h>\n#include <stdint.h>\n#include <string.h>\n\ntypedef ",
      reals.type(), " $_real;\n\n#define $_INPUTS ", parts.inputs, "\n#define $_OUTPUTS ",
      parts.outputs, "\n#define $_LAGS ", parts.lags(), '\n');
  reals.add_types(parameters.size(), code_bytes, code);
  code.add("\n#define @NETWORKS ", parts.networks.size(), "\n#define @TRIMMED ", parts.trimmed(),
           "\n#define @DEPTH ", depth, "\n#define @VALUES ", values, "\n#define @UNITS ", units,
           "\n#define @GAIN ", reals.literal(parts.gain), "\n#define @INPUT_LIMIT ",
           reals.literal(DynamicParts::input_limit), "\n#define @OUTPUT_LIMIT ",
           reals.literal(DynamicParts::output_limit), '\n');
  add_code_array("codes", codes, code);
  add_code_array("depths", depths, code);
  reals.add_array("parameters", parameters, code);
  reals.add_array("offset", parts.scaling.offset, code);
  reals.add_array("scale", parts.scaling.scale, code);
  reals.add_array("trust", parts.trust, code);
  code.add(c_runtime::reader, c_runtime::dynamics);

  // From a build with avr-gcc 5.4.
  constexpr std::size_t function_bytes = 4500;
  constexpr std::size_t call_frames = 120;
  const std::size_t numbers = parameters.size() + 2 * parts.inputs + 3 * parts.outputs;
  const std::size_t flash =
      function_bytes + (codes.size() + depths.size()) * code_bytes + numbers * reals.bytes();
  const std::size_t locals = std::max(values + units, parts.networks.size()) + 2 * parts.outputs;
  const std::size_t state =
      (parts.lags() + 1) * parts.inputs + 1 + parts.networks.size() * depth * parts.outputs;
  return framed(code, CCode{name},
                {.flash = flash,
                 .full_flash = flash,
                 .stack = locals * reals.bytes() + call_frames,
                 .state = state * reals.bytes()});
}

}  // namespace bpnn::detail
