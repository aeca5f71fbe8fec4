#include <bpnn/io/model_file.hpp>
#include <nlohmann/json.hpp>
#if __has_include(<xtensor/io/xjson.hpp>)
#include <xtensor/io/xjson.hpp>
#else
#include <xtensor/xjson.hpp>
#endif

// Unoptimised and sanitised builds have larger stack frames than a user's program.
#ifdef __has_feature
#define SANITIZED __has_feature(address_sanitizer)
#else
#define SANITIZED __SANITIZE_ADDRESS__
#endif
#if defined(__linux__) && defined(__OPTIMIZE__) && !SANITIZED
#define MEASURES_STACK
#include <pthread.h>
#endif

#include "../support/allocations.hpp"
#include "../support/random_models.hpp"

namespace {

/// As large as the models of `fit` are for 50 columns.
bpnn::Model typical_model() {
  bpnn::Random random(1);
  bpnn::Encoder encoder{{}, {{0}}};
  for (std::size_t i = 0; i < 50; ++i) {
    const bpnn::LookupTable table{{-1, 0, 1}, 4, values_of(random_matrix(3, 4, random))};
    encoder.inputs.push_back({i, 0, 1, 0, true, true, table});
  }
  const bpnn::Mlp mlp = random_mlp({encoder.features(), 64, 64, 1}, bpnn::Relu{}, random);
  return bpnn::Model(bpnn::ModelParts{50, 1, std::vector(10, bpnn::Member{encoder, mlp, {0.1}})});
}

/// It does not compile for floats.
struct DoubleOnly {
  static constexpr std::string_view name = "double_only";
  template <class T>
  static T value(T z) {
    return std::max(z, -0.5);
  }
  template <class T>
  static T slope(T z, T /*y*/) {
    return z > -0.5 ? 1 : 0;
  }
};

#ifdef MEASURES_STACK
/// Runs `work` on a thread whose stack is painted beforehand, and gives the bytes that it changed.
std::size_t stack_used(std::function<void()> work) {
  constexpr char paint = 0x5A;
  std::vector<char> stack(1U << 20U, paint);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  REQUIRE(pthread_attr_setstack(&attributes, stack.data(), stack.size()) == 0);
  pthread_t thread{};
  const auto run = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  REQUIRE(pthread_create(&thread, &attributes, run, &work) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return stack.end() - std::ranges::find_if(stack, [](char byte) { return byte != paint; });
}
#endif

}  // namespace

TEST_CASE("one sample takes no allocation and under 16 KB of stack") {
  for (const bpnn::Model& model : {typical_model(), in_float(typical_model())}) {
    const std::vector<double> x(model.inputs(), 0.5);
    std::array<double, 1> y{};
    CHECK(allocations_in([&] { model.predict(x, y); }).count == 0);
    CHECK(y[0] == model.predict(x)(0));
#ifdef MEASURES_STACK
    CHECK(stack_used([&] { model.predict(x, y); }) - stack_used([] {}) < 16'000);
#endif
  }
}

TEST_CASE("the shared search finds each member's own knots, however many there are") {
  bpnn::Random random(1);
  bpnn::ModelParts parts{1, 1, {}};
  Matrix x = 8 * random_matrix(500, 1, random);
  for (std::size_t m = 0; m < 8; ++m) {
    const std::size_t knots = m == 0 ? 2 : 50 * m;
    bpnn::InputEncoding one{0, random.uniform(), random.uniform(1, 2), m % 3 == 0 ? 0.5 : 0};
    one.table = {values_of(xt::linspace(-3.0, 3.0, knots)), 4,
                 values_of(random_matrix(knots, 4, random))};
    for (std::size_t k = 0; k < 20; ++k) {
      x(20 * m + k, 0) = one.unscaled(one.table.knots[random.below(knots)]);
    }
    parts.members.push_back({{{one}, {{0}}}, random_mlp({5, 1}, bpnn::Linear{}, random), {0.125}});
  }
  std::vector<double> expected(x.size());
  for (std::size_t r = 0; r < x.size(); ++r) {
    for (const bpnn::Member& member : parts.members) {
      std::array<double, 5> features{};
      member.encoder.encode(&x(r, 0), features.data());
      const bpnn::Mlp::Layer& layer = member.mlp.layers[0];
      expected[r] += std::inner_product(features.begin(), features.end(), layer.weights.data(),
                                        layer.biases(0)) /
                     8;
    }
  }
  CHECK(gap(bpnn::Model(parts).predict(x), expected) < 1e-13);
}

TEST_CASE("single precision keeps the digits of inputs and targets, and stays finite") {
  const bpnn::Mlp same{{{xt::ones<double>({1, 1}), xt::zeros<double>({1}), bpnn::Linear{}}}};
  const bpnn::Model model = in_float(bpnn::Model(same, {{1e9}, {1}}, {{1e12}, {1}}));
  CHECK(model.predict({1e9 + 0.25})(0) == 1e12 + 0.25);
  CHECK(std::isfinite(model.predict({1e300})(0)));
  bpnn::Mlp huge = same;
  huge.layers[0].weights(0, 0) = 1e39;
  CHECK_REFUSES("numbers that a float holds", in_float(bpnn::Model(huge)));
}

TEST_CASE("a user's own activation serves in single precision too") {
  bpnn::Random random(1);
  const bpnn::Model model = in_float(bpnn::Model(random_mlp({3, 70, 2}, DoubleOnly{}, random)));
  const Matrix x = random_matrix(5, 3, random);
  CHECK(relative_gap(model.predict(x), in_double(model).predict(x)) < 1e-5);
  CHECK(relative_gap(model.jacobian(x), in_double(model).jacobian(x)) < 1e-5);
}

TEST_CASE("NaN is a gap only in a column that had gaps") {
  bpnn::ModelParts parts = sample_model(false).parts();
  const Matrix dead = {not_a_number, 1.0, 0.0};
  const bpnn::Model strict(parts);
  CHECK(std::isnan(strict.predict(dead)(1)));
  CHECK(std::isnan(strict.jacobian(dead)(0, 2)));
  CHECK(std::isnan(strict.interval(dead).lower(0)));
  CHECK(strict.outside_range(dead)[0]);
  CHECK_REFUSES("row 0", sample_model(true).classify(dead));

  const Matrix typical = {10.0, 1.0, 0.0};
  const bpnn::Model guessing = strict.guessing_gaps();
  CHECK(guessing.predict(dead) == strict.predict(typical));
  CHECK(guessing.interval(dead).upper(0) > strict.interval(typical).upper(0) + 10);

  parts.domain[0].had_gaps = true;
  const bpnn::Model learned(parts);
  CHECK(learned.interval(dead).upper == strict.interval(typical).upper);
  CHECK_FALSE(learned.outside_range(dead)[0]);
  CHECK(std::isnan(learned.predict({10.0, not_a_number, 0.0})(0)));
  CHECK(learned.outside_range({10, 0, 0})[0]);
}

TEST_CASE("parts that do not fit together are refused, with the place and the remedy") {
  bpnn::Random random(1);
  const bpnn::Mlp mlp = random_mlp({3, 4, 2}, bpnn::Tanh{}, random);
  CHECK_REFUSES("mlp: expected 1 to 99 layers", bpnn::Model(bpnn::Mlp{}));
  CHECK_REFUSES("mlp.layers[1]: its weights take 3 inputs, but the layer before gives 2",
                bpnn::Model(bpnn::Mlp{{mlp.layers[1], mlp.layers[0]}}));
  bpnn::Mlp transposed = mlp;
  transposed.layers[0].weights = random_matrix(3, 4, random);
  CHECK_REFUSES("must have the shape (outputs, inputs)", bpnn::Model{transposed});
  CHECK_REFUSES("input scaling: expected 3", bpnn::Model(mlp, {{1, 2}, {1, 2}}));
  CHECK_REFUSES("a scale above zero, for input 1", bpnn::Model(mlp, {{}, {1, 0, 1}}));
  CHECK_REFUSES("classes: expected 2", bpnn::Model(mlp).with_classes({"a", "b", "c"}));

  const auto changed = [](auto change) {
    bpnn::ModelParts parts = sample_model(false).parts();
    change(parts);
    return bpnn::Model(parts);
  };
  CHECK_REFUSES("sum to 1", changed([](auto& parts) { parts.members.pop_back(); }));
  CHECK_REFUSES("4 features",
                changed([](auto& parts) { parts.members[0].encoder.inputs[0].marks_gaps = true; }));
  CHECK_REFUSES("rising knots", changed([](auto& parts) {
                  parts.members[0].encoder.inputs[0].table = {{1, 1}, 1, {0, 0}};
                }));
  CHECK_REFUSES("columns for 3 inputs", changed([](auto& parts) { parts.domain.pop_back(); }));
  CHECK_REFUSES("got both", changed([](auto& parts) { parts.schema = {{}, {"a", "b"}}; }));
}

namespace {

/// The recipe of docs/files.md.
bpnn::Model from_pytorch(const nlohmann::json& torch) {
  const auto tensor = [&](const char* key) { return torch.at(key).get<xt::xarray<double>>(); };
  const auto list = [&](const char* key) { return values_of(tensor(key)); };
  const bpnn::Mlp mlp{{{tensor("0.weight"), tensor("0.bias"), bpnn::Gelu{}},
                       {tensor("2.weight"), tensor("2.bias"), bpnn::Tanh{}},
                       {tensor("4.weight"), tensor("4.bias"), bpnn::Linear{}}}};
  return bpnn::Model(mlp, {list("x_mean"), list("x_std")}, {list("y_mean"), list("y_std")});
}

}  // namespace

TEST_CASE("from PyTorch, a single target's statistics may be scalars, and a missing key is named") {
  auto torch = nlohmann::json::parse(std::ifstream(BPNN_SOURCE "/tests/formats/pytorch.json"));
  const double both = from_pytorch(torch).predict({0.5, 110.0, -5.0})(0);
  for (const char* const key : {"4.weight", "4.bias"}) {
    torch[key].erase(1);
  }
  for (const char* const key : {"y_mean", "y_std"}) {
    torch[key] = torch[key][0].get<double>();
  }
  CHECK(from_pytorch(torch).predict({0.5, 110.0, -5.0})(0) == doctest::Approx(both));
  torch.erase("2.bias");
  CHECK_REFUSES("2.bias", from_pytorch(torch));
}

TEST_CASE("weights from PyTorch give PyTorch's outputs, also after saving") {
  const auto torch =
      nlohmann::json::parse(std::ifstream(BPNN_SOURCE "/tests/formats/pytorch.json"));
  const bpnn::Model model = from_pytorch(torch);
  std::stringstream file;
  bpnn::save(model, file);
  const Matrix inputs = torch["inputs"];
  const Matrix outputs = torch["outputs"];
  CHECK(relative_gap(model.predict(inputs), outputs) < 1e-5);  // PyTorch computed in float
  CHECK(bpnn::load_model(file).predict(inputs) == model.predict(inputs));
}
