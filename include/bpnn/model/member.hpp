#pragma once

#include <bpnn/network/network.hpp>
#include <string_view>

namespace bpnn::detail {

/// An activation chosen at run time. Its passes stop at the last layer's sums.
struct AnyActivation {
  std::string_view name;
  std::string_view c_expression;  // empty if it has none
  double (*value)(double z);
  double (*slope)(double z, double y);
  void (*sums)(const Layout&, const double* parameters, const double* x, std::size_t rows,
               double* out);
  /// The derivatives of one sample's sums by its inputs, a row for each output.
  void (*derivatives)(const Layout&, const double* parameters, const double* x, double* out);
};

template <class Activation>
void input_derivatives(const Layout& layout, const double* parameters, const double* x,
                       double* out) {
  using Pass = SamplePass<Activation, AcrossUnits<double>>;
  Buffer<double> memory(Pass::memory_size(layout));
  const Pass pass(layout, parameters, memory.data());
  pass.forward(SquaredError<>{}, x);
  const std::size_t units = layout.layers().front().outputs;
  for (std::size_t k = 0; k < layout.outputs(); ++k) {
    pass.output_deltas().set(k, 1);
    pass.backward();
    for (std::size_t i = 0; i < layout.inputs(); ++i) {
      *out++ = dot(Pack<double>(0), ConstCells<AcrossUnits<double>>{parameters + i * units},
                   pass.first_deltas(), units);
    }
    pass.output_deltas().set(k, 0);
  }
}

template <class Activation>
constexpr std::string_view c_expression_of() {
  if constexpr (requires { Activation::c_expression; }) {
    return Activation::c_expression;
  } else {
    return {};
  }
}

template <ActivationFunction Activation>
inline constexpr AnyActivation any_activation{
    Activation::name,
    c_expression_of<Activation>(),
    [](double z) -> double { return Activation::value(z); },
    [](double z, double y) -> double { return Activation::slope(z, y); },
    [](const Layout& layout, const double* parameters, const double* x, std::size_t rows,
       double* out) {
      BatchPass<Activation, double> batch;
      predict_rows(layout, parameters, SquaredError<>{}, x, rows, out, batch);
    },
    input_derivatives<Activation>};

/// One of the networks that a model averages.
struct Member {
  Topology topology;
  const AnyActivation* hidden;
  const AnyActivation* output;  // null for softmax
  Buffer<double> parameters;
  double share = 1;

  void predict(const double* x, std::size_t rows, double* out) const {
    const std::size_t count = topology.outputs();
    hidden->sums(topology.layout(), parameters.data(), x, rows, out);
    if (output != nullptr) {
      std::transform(out, out + rows * count, out, output->value);
      return;
    }
    for (std::size_t r = 0; r < rows; ++r) {
      const Strided<double> row{out + r * count, 1};
      activate_outputs(CrossEntropy{}, row, row, count);
    }
  }

  /// Outputs by inputs.
  std::vector<double> jacobian(const double* x) const {
    const std::size_t inputs = topology.inputs();
    std::vector<double> z(topology.outputs());
    std::vector<double> y(z.size());
    std::vector<double> result(z.size() * inputs);
    hidden->sums(topology.layout(), parameters.data(), x, 1, z.data());
    hidden->derivatives(topology.layout(), parameters.data(), x, result.data());
    predict(x, 1, y.data());
    for (std::size_t i = 0; i < inputs; ++i) {
      double mean = 0;
      for (std::size_t k = 0; k < y.size(); ++k) {
        mean += y[k] * result[k * inputs + i];
      }
      for (std::size_t k = 0; k < y.size(); ++k) {
        double& entry = result[k * inputs + i];
        entry = output != nullptr ? output->slope(z[k], y[k]) * entry : y[k] * (entry - mean);
      }
    }
    return result;
  }
};

template <class Net>
Member member_of(const Net& net) {
  Member member{net.topology(), &any_activation<typename Net::Activation>, nullptr,
                Buffer<double>(net.parameters().size())};
  std::ranges::copy(net.parameters(), member.parameters.data());
  if constexpr (!std::same_as<typename Net::Loss, CrossEntropy>) {
    member.output = &any_activation<typename Net::Loss::Output>;
  } else if (net.topology().outputs() == 1) {
    member.output = &any_activation<Sigmoid>;
  }
  return member;
}

}  // namespace bpnn::detail
