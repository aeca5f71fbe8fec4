#pragma once

#include <bpnn/bpnn.hpp>

#include "checks.hpp"

using Matrix = bpnn::Array<double>;

// The tests share a few network types, because each takes seconds to compile.
using SgdNet = bpnn::Network<bpnn::Tanh, bpnn::Sgd>;
using MomentumNet = bpnn::Network<bpnn::Sigmoid, bpnn::Momentum>;
using AdamNet = bpnn::Network<bpnn::Tanh, bpnn::Adam>;
using ClassNet = bpnn::Network<bpnn::Tanh, bpnn::Adam, bpnn::CrossEntropy>;
using FloatNet = bpnn::Network<bpnn::Tanh, bpnn::Sgd, bpnn::SquaredError<>, float>;
using RpropNet = bpnn::Network<bpnn::Tanh, bpnn::Rprop, bpnn::Huber>;
using LbfgsNet = bpnn::Network<bpnn::Tanh, bpnn::Lbfgs>;
using MarquardtNet = bpnn::Network<bpnn::Tanh, bpnn::LevenbergMarquardt>;

template <class Optimizer>
using MixedNet = bpnn::Network<bpnn::PerLayer<bpnn::Tanh, bpnn::Linear, bpnn::Sigmoid>, Optimizer>;

/// Written for scalars only, as a user might.
struct Softsign {
  static constexpr std::string_view name = "softsign";
  static constexpr std::string_view c_expression = "z / (1 + fabs(z))";
  static double value(double z) { return z / (1 + std::abs(z)); }
  static double slope(double z, double /*y*/) { return 1 / std::pow(1 + std::abs(z), 2); }
};

inline Matrix random_matrix(std::size_t rows, std::size_t columns, bpnn::Random& random) {
  Matrix matrix = Matrix::from_shape({rows, columns});
  std::ranges::generate(matrix.storage(), [&] { return random.uniform(-1, 1); });
  return matrix;
}

inline Matrix rows_of(const Matrix& matrix, std::size_t first, std::size_t count) {
  Matrix part = Matrix::from_shape({count, matrix.shape(1)});
  std::copy_n(&matrix(first, 0), part.size(), part.data());
  return part;
}

inline std::span<const double> row_of(const Matrix& matrix, std::size_t row) {
  return {&matrix(row, 0), matrix.shape(1)};
}

/// Random inputs, and targets that are smooth in them.
struct Problem {
  Matrix x;
  Matrix y;

  explicit Problem(std::size_t rows, std::size_t inputs = 2, std::size_t outputs = 1,
                   double noise = 0, std::uint64_t seed = 1)
      : y(Matrix::from_shape({rows, outputs})) {
    bpnn::Random random(seed);
    x = random_matrix(rows, inputs, random);
    for (std::size_t r = 0; r < rows; ++r) {
      for (std::size_t k = 0; k < outputs; ++k) {
        y(r, k) = std::sin(2 * x(r, k % inputs) + static_cast<double>(k)) + x(r, inputs - 1) / 2 +
                  noise * random.normal();
      }
    }
  }
};

inline double rmse(const Matrix& predicted, const Matrix& actual) {
  double total = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    total += std::pow(predicted.flat(i) - actual.flat(i), 2);
  }
  return std::sqrt(total / static_cast<double>(actual.size()));
}

/// The model with the same numbers, and every network in this precision.
inline bpnn::Model with_precision(const bpnn::Model& model, bool single) {
  bpnn::ModelParts parts = model.parts();
  for (auto* networks : {&parts.members, &parts.uncertainty.networks}) {
    for (bpnn::Member& member : *networks) {
      member.single_precision = single;
    }
  }
  return bpnn::Model(std::move(parts));
}

inline bpnn::Model in_double(const bpnn::Model& model) { return with_precision(model, false); }
inline bpnn::Model in_float(const bpnn::Model& model) { return with_precision(model, true); }
