// Each kernel against plain loops, for every instruction set that this processor has. Arrays that
// the kernels may not overrun are exactly sized vectors, so that the sanitizers watch their ends.

#include <bpnn/core/random.hpp>
#include <bpnn/functions/activate_array.hpp>
#include <bpnn/kernels/cholesky.hpp>
#include <bpnn/kernels/transpose.hpp>
#include <bpnn/network/dense_layer.hpp>
#include <bpnn/optimizers/adam.hpp>
#include <bpnn/optimizers/apply_rule.hpp>
#include <numeric>

#include "../support/instruction_sets.hpp"

namespace {

using bpnn::detail::Buffer;

template <class Real>
std::vector<Real> random_values(std::size_t count, bpnn::Random& random) {
  std::vector<Real> values(count);
  std::ranges::generate(values, [&] { return static_cast<Real>(random.uniform(-1, 1)); });
  return values;
}

/// Its padding is NaN, which must never reach a result.
template <class Real>
Buffer<Real> padded(const std::vector<Real>& values) {
  Buffer<Real> buffer(values.size());
  std::fill_n(buffer.data() + values.size(), bpnn::detail::max_lanes, not_a_number);
  std::ranges::copy(values, buffer.data());
  return buffer;
}

/// The rounding error to allow in a sum of `terms` products of numbers below 1.
template <class Real>
double rounding(std::size_t terms) {
  return 4 * static_cast<double>(terms + 1) * std::numeric_limits<Real>::epsilon();
}

template <class Real>
void check_product(
    std::size_t rows, std::size_t columns, std::size_t depth, bpnn::Random& random,
    void (*multiply)(const bpnn::detail::Product<Real>&) = bpnn::detail::multiply<Real>) {
  enum Addend { none, one_row, in_place };
  const std::size_t addend = random.below(3);
  const bool transposed = random.below(2) == 1;
  const bool has_factors = random.below(2) == 1;
  const std::size_t stride = columns + random.below(2);
  const auto a = random_values<Real>(rows * depth, random);
  const auto b = padded(random_values<Real>(depth * stride, random));
  const auto factors = padded(random_values<Real>(rows * stride, random));
  const auto bias = random_values<Real>(columns, random);
  auto c = random_values<Real>(rows * stride, random);

  std::vector<double> expected = values_of(c);
  for (std::size_t r = 0; r < rows; ++r) {
    for (std::size_t j = 0; j < columns; ++j) {
      double total = addend == none ? 0 : addend == one_row ? bias[j] : c[r * stride + j];
      for (std::size_t k = 0; k < depth; ++k) {
        total += double{a[transposed ? k * rows + r : r * depth + k]} * b.data()[k * stride + j];
      }
      expected[r * stride + j] = has_factors ? total * factors.data()[r * stride + j] : total;
    }
  }
  const std::array<bpnn::detail::MatrixView<const Real>, 3> addends{
      {{}, {bias.data(), 0}, {c.data(), stride}}};
  multiply({rows,
            columns,
            depth,
            {a.data(), transposed ? rows : depth},
            transposed,
            {b.data(), stride},
            {c.data(), stride},
            addends.at(addend),
            has_factors ? factors.data() : nullptr});
  CHECK_MESSAGE(gap(c, expected) < rounding<Real>(depth), rows, " by ", columns, " by ", depth);
}

template <class Real>
void check_cholesky(std::size_t size, bpnn::Random& random) {
  const std::size_t rows = 1 + random.below(20);
  const auto a = padded(random_values<Real>(rows * size, random));
  std::vector<Real> gram(size * size);
  bpnn::detail::add_gram_matrix<Real>({a.data(), size}, rows, size, {gram.data(), size});

  constexpr double shift = 20;
  const auto x = random_values<Real>(size, random);
  std::vector<Real> values(size);
  for (std::size_t i = 0; i < size; ++i) {
    double product = shift * x[i];
    double worst = 0;
    for (std::size_t j = 0; j < size; ++j) {
      double entry = 0;
      for (std::size_t r = 0; r < rows; ++r) {
        entry += double{a.data()[r * size + i]} * a.data()[r * size + j];
      }
      product += entry * x[j];
      worst += j < i ? 0 : std::abs(gram[i * size + j] - entry) / static_cast<double>(size);
    }
    CHECK(worst < rounding<Real>(rows));
    values[i] = static_cast<Real>(product);
    std::fill_n(&gram[i * size], i, not_a_number);  // the lower triangle must not be read
  }

  bpnn::detail::Cholesky<Real> cholesky(size);
  CHECK_FALSE(cholesky.factor(gram, -shift * static_cast<double>(size)));
  REQUIRE(cholesky.factor(gram, shift));
  cholesky.solve(values);
  CHECK(gap(values, x) < rounding<Real>(size));
  double trace = 0;
  for (std::size_t i = 0; i < size; ++i) {
    std::vector<Real> unit(size);
    unit[i] = 1;
    cholesky.solve(unit);
    trace += unit[i];
  }
  CHECK(std::abs(cholesky.take_inverse_trace() / trace - 1) < rounding<Real>(size));
}

/// Written for SIMD vectors as a user might, with nothing that forces it inline. It uses every
/// operation of `bpnn::simd`.
struct Patchwork {
  static constexpr std::string_view name = "patchwork";
  static constexpr bool vectorized = true;
  template <class T>
  static T value(T z) {
    using namespace bpnn::simd;
    const T outer = select(z >= T(0) || z != abs(z) * -1, sqrt(abs(z)), exp(z) - 1);
    return select(!(z <= constant<T>(-0.25)) && z < constant<T>(0.25), z * z / 2, outer);
  }
  template <class T>
  static T slope(T z, T y) {
    using namespace bpnn::simd;
    return select(y == z, T(7), multiply_add(min(z, y), max(z, y), -z));
  }
};

}  // namespace

TEST_CASE_TEMPLATE("products are right for every remainder", Real, float, double) {
  for_each_instruction_set([] {
    bpnn::Random random(1);
    for (std::size_t columns = 1; columns <= 131; ++columns) {
      for (std::size_t rows = 1 + columns % 3; rows <= 17; rows += 3) {
        check_product<Real>(rows, columns, 1 + random.below(12), random);
      }
      check_product<Real>(5, columns % 20 + 1, 120 + 2 * columns, random);
      check_product<Real>(3, 1, columns, random);
    }
  });
}

#if BPNN_USE_BLAS
TEST_CASE_TEMPLATE("BLAS gives the same products", Real, float, double) {
  bpnn::Random random(1);
  for (std::size_t size = 1; size <= 50; ++size) {
    check_product<Real>(size, 1 + random.below(9), 1 + random.below(9), random,
                        bpnn::detail::multiply_by_blas<Real>);
  }
}
#endif

TEST_CASE_TEMPLATE("transposes are exact for every remainder", Real, float, double) {
  for_each_instruction_set([] {
    bpnn::Random random(2);
    for (std::size_t rows = 1; rows <= 34; ++rows) {
      for (std::size_t columns = 1; columns <= 34; ++columns) {
        const auto from = padded(random_values<Real>(rows * columns, random));
        std::vector<Real> expected(from.size());
        for (std::size_t i = 0; i < from.size(); ++i) {
          expected[i % columns * rows + i / columns] = from.data()[i];
        }
        std::vector<Real> to(from.size());
        bpnn::detail::transpose<Real>({from.data(), columns}, rows, columns, {to.data(), rows});
        CHECK(gap(to, expected) == 0);
      }
    }
  });
}

TEST_CASE_TEMPLATE("JᵀJ, Cholesky, its solve and its trace are right", Real, float, double) {
  for_each_instruction_set([] {
    bpnn::Random random(3);
    for (const std::size_t size : {1, 2, 7, 15, 16, 17, 31, 32, 33, 50, 64, 65, 97, 150}) {
      CAPTURE(size);
      check_cholesky<Real>(size, random);
    }
  });
}

TEST_CASE_TEMPLATE("vector sums, activations and Adam cover every length", Real, float, double) {
  for_each_instruction_set([] {
    bpnn::Random random(4);
    for (std::size_t size = 1; size <= 35; ++size) {
      CAPTURE(size);
      const auto a = random_values<Real>(size, random);
      const auto b = random_values<Real>(size, random);
      std::vector<Real> sum(size);
      std::vector<Real> half(size);
      bpnn::detail::add_scaled<Real>(a, 3, b, sum);
      bpnn::detail::scale_values<Real>(a.data(), size, 0.5, half.data());
      Buffer<Real> y = padded(a);
      Buffer<Real> slopes(size);
      bpnn::detail::activate_array<bpnn::Tanh>(y.data(), size, slopes.data());
      std::vector<Real> weights = a;
      std::vector<Real> state(2 * size);
      const bpnn::Adam adam{.learning_rate = 0.1, .epsilon = 0.5, .weight_decay = 2};
      bpnn::detail::apply_rule(adam, bpnn::Step<Real>{weights, b, state});

      std::vector<double> actual{bpnn::detail::inner<Real>(a, b) / 8};
      std::vector<double> expected{std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / 8};
      for (std::size_t i = 0; i < size; ++i) {
        const double u = a[i];
        const double v = b[i];
        actual.insert(actual.end(), {sum[i], half[i], y.data()[i], slopes.data()[i], weights[i],
                                     state[i], state[size + i]});
        expected.insert(expected.end(),
                        {u + 3 * v, u / 2, std::tanh(u), 1 / std::pow(std::cosh(u), 2),
                         0.8 * u - 0.1 * v / (std::abs(v) + 0.5), v / 10, v * v / 1000});
      }
      CHECK(gap(actual, expected) < rounding<Real>(1));
    }
  });
}

TEST_CASE_TEMPLATE("a user's vectorized activation gives what it gives for scalars", Real, float,
                   double) {
  for_each_instruction_set([] {
    bpnn::Random random(6);
    std::vector<Real> z = random_values<Real>(50, random);
    z[3] = 0;
    Buffer<Real> y = padded(z);
    Buffer<Real> slopes(z.size());
    bpnn::detail::activate_array<Patchwork>(y.data(), z.size(), slopes.data());
    for (std::size_t i = 0; i < z.size(); ++i) {
      CHECK(std::abs(y.data()[i] - Patchwork::value(z[i])) < rounding<Real>(0));
      CHECK(std::abs(slopes.data()[i] - Patchwork::slope(z[i], y.data()[i])) < rounding<Real>(0));
    }
  });
}

TEST_CASE("a layer for prediction is right for one row and for several") {
  for_each_instruction_set([] {
    bpnn::Random random(5);
    for (std::size_t trial = 0; trial < 400; ++trial) {
      const std::size_t outputs = 1 + trial % 67;
      const std::size_t inputs = 1 + random.below(20);
      const std::size_t rows = trial % 3 == 0 ? 6 : 1;
      const auto parameters = padded(random_values<double>((inputs + 1) * outputs, random));
      const auto x = random_values<double>(rows * inputs, random);
      std::vector<double> expected;
      for (std::size_t at = 0; at < rows * outputs; ++at) {
        double z = parameters.data()[inputs * outputs + at % outputs];
        for (std::size_t i = 0; i < inputs; ++i) {
          z += x[at / outputs * inputs + i] * parameters.data()[i * outputs + at % outputs];
        }
        expected.push_back(std::tanh(z));
      }
      Buffer<double> y(rows * outputs);
      bpnn::detail::dense_layer(parameters.data(), inputs, outputs, x.data(), rows, y.data());
      bpnn::detail::activate_array<bpnn::Tanh>(y.data(), y.size());
      CHECK(gap(y.span(), expected) < rounding<double>(inputs));
    }
  });
}

TEST_CASE("a layer in float gives a row the same bits alone as among others") {
  for_each_instruction_set([] {
    bpnn::Random random(1);
    for (std::size_t outputs = 1; outputs < 150; ++outputs) {
      constexpr std::size_t rows = 9;
      const std::size_t inputs = 1 + random.below(300);
      const auto parameters = padded(random_values<float>((inputs + 1) * outputs, random));
      auto x = random_values<float>(rows * inputs, random);
      std::ranges::replace_if(
          x, [](float value) { return value < 0; }, 0.0F);
      Buffer<float> all(rows * outputs);
      Buffer<float> one(outputs);
      bpnn::detail::dense_layer(parameters.data(), inputs, outputs, x.data(), rows, all.data());
      for (std::size_t r = 0; r < rows; ++r) {
        bpnn::detail::dense_layer(parameters.data(), inputs, outputs, &x[r * inputs], 1,
                                  one.data());
        // In the baseline the compiler chooses which multiply-adds to fuse.
        const bool fused = bpnn::instruction_set() != bpnn::InstructionSet::baseline;
        CHECK(gap(one.span(), all.span().subspan(r * outputs, outputs)) <=
              (fused ? 0 : rounding<float>(inputs)));
      }
    }
  });
}
