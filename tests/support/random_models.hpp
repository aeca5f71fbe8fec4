#pragma once

#include "models.hpp"

/// Makes untrained models that between them use every part in every combination.
class RandomModel {
 public:
  explicit RandomModel(std::uint64_t seed) : random_(seed) {
    const bool classifier = seed % 3 == 2;
    parts_.outputs = (classifier ? 2 : 1) + random_.below(3);
    for (std::size_t c = 1 + random_.below(6); c > 0; --c) {
      add_column();
    }
    if (seed % 2 == 1) {
      add_text_column();
    }
    for (std::size_t k = 0; k < parts_.outputs; ++k) {
      (classifier ? parts_.schema.classes : parts_.schema.targets).push_back(name("y", k));
      positive_.push_back(!classifier && chance(0.4));
    }
    add_members(classifier);
    parts_.guesses_gaps = chance(0.15);
    columns_ = parts_.domain;
    if (chance(0.15)) {
      parts_.domain.clear();
    }
    if (!classifier && chance(0.85)) {
      add_uncertainty();
    }
    if (seed % 4 == 1) {
      add_offsets(classifier);
    }
    if (seed % 3 == 1) {
      add_bounds(bpnn::Random(seed, 1));
    }
    for (auto* networks : {&parts_.members, &parts_.uncertainty.networks}) {
      for (std::size_t m = 0; seed % 5 < 2 && m < networks->size(); m += 1 + seed % 5) {
        (*networks)[m].single_precision = true;  // all of them, or every other one
      }
    }
  }

  bpnn::Model model() const { return bpnn::Model(parts_); }

  /// Rows that a float holds exactly. After the first few, some have gaps or lie far out.
  Matrix rows(std::size_t count) {
    Matrix x = xt::zeros<double>({count, parts_.inputs});
    for (std::size_t r = 0; r < count; ++r) {
      const double odd = r < 4 ? 0 : 0.12;
      for (const bpnn::ColumnDomain& column : columns_) {
        if (column.categories > 0) {
          x(r, column.first + random_.below(column.categories)) = chance(odd) ? 0 : 1;
        } else if (column.is_position) {
          for (std::size_t i = column.first; i < column.first + column.inputs(); ++i) {
            x(r, i) =
                chance(0.2) ? not_a_number : static_cast<double>(random_.below(positions + 2)) - 1;
          }
        } else {
          x(r, column.first) = static_cast<float>(chance(odd) ? random_.uniform(-15, 30)
                                                              : random_.uniform(0.5, 9.5));
        }
        x(r, column.first) = chance(odd) ? not_a_number : x(r, column.first);
      }
    }
    return x;
  }

 private:
  static constexpr std::size_t positions = 5;

  static std::string name(const char* prefix, std::size_t index) {
    return prefix + std::to_string(index);
  }
  bool chance(double probability) { return random_.uniform() < probability; }

  void add_column() {
    bpnn::ColumnDomain column{parts_.inputs, chance(0.3) ? 2 + random_.below(3) : 0, chance(0.5)};
    bpnn::Column named{name("x", column.first)};
    for (std::size_t i = 0; i < column.categories; ++i) {
      named.categories.push_back(name("kind", i));
      named.pooled = {"rare"};
    }
    if (column.categories == 0) {
      column.low = random_.uniform(0, 0.5);
      column.middle = chance(0.2) ? column.low : random_.uniform(2, 8);
      column.high = random_.uniform(9.5, 11);
    }
    is_category_.insert(is_category_.end(), column.inputs(), column.categories > 0);
    parts_.inputs += column.inputs();
    parts_.domain.push_back(column);
    parts_.schema.inputs.push_back(named);
  }

  /// A category and two words.
  void add_text_column() {
    const std::vector<std::string> labels{"a", "b", "c", "d", "e"};
    text_ = parts_.inputs;
    parts_.domain.push_back({.first = parts_.inputs,
                             .had_gaps = chance(0.5),
                             .middle = 2,
                             .high = 4,
                             .further = 2,
                             .is_position = true});
    parts_.schema.inputs.push_back({.name = "title",
                                    .categories = labels,
                                    .kind = bpnn::Column::Kind::text,
                                    .words = labels,
                                    .word_inputs = 2});
    parts_.inputs += 3;
    is_category_.resize(parts_.inputs, true);
  }

  bpnn::Embedding embedding(std::size_t input, std::size_t count, std::size_t width) {
    return {input, count, width, values_of(random_matrix(positions, width, random_))};
  }

  void add_offsets(bool classifier) {
    parts_.offsets = {embedding(text_.value_or(0), 1, parts_.outputs),
                      classifier ? std::vector(parts_.outputs, true) : positive_, classifier};
    for (std::size_t k = 0; k < parts_.uncertainty.outputs.size(); ++k) {
      parts_.offsets.narrowing.push_back(random_.uniform(0.1, 1));
    }
  }

  bpnn::InputEncoding encoding(std::size_t input) {
    bpnn::InputEncoding one{input};
    if (input < parts_.inputs && is_category_[input]) {
      return one;
    }
    one.log_from = chance(0.3) ? random_.uniform(0.5, 3) : 0;
    one.centre = one.log_from > 0 ? random_.uniform(0, 2) : random_.uniform(3, 7);
    one.scale = random_.uniform(2, 4);
    one.clipped = chance(0.6);
    one.marks_gaps = chance(0.4);
    if (chance(0.6)) {
      const std::size_t knots = 2 + random_.below(12);
      one.table.width = 1 + random_.below(4);
      one.table.values = values_of(random_matrix(knots, one.table.width, random_));
      for (double knot = -1; one.table.knots.size() < knots; knot += random_.uniform(0.05, 0.4)) {
        one.table.knots.push_back(knot);
      }
    }
    return one;
  }

  bpnn::Member member(std::size_t inputs, const std::vector<bpnn::TargetEncoding>& targets) {
    const std::array<bpnn::AnyActivation, 6> activations{
        bpnn::Tanh{}, bpnn::Relu{}, bpnn::Silu{}, bpnn::Gelu{}, bpnn::Sigmoid{}, bpnn::LeakyRelu{}};
    bpnn::Member result{{{}, targets}, {}, {}};
    std::vector<std::size_t> order(inputs);
    random_.permutation(order);
    order.resize(chance(0.5) ? inputs : 1 + random_.below(inputs));
    for (const std::size_t input : order) {
      result.encoder.inputs.push_back(encoding(input));
    }
    if (text_ && chance(0.8)) {
      result.encoder.embeddings = {
          {*text_, 1, 3}, embedding(*text_, 1, 2), embedding(*text_ + 1, 2, 1 + random_.below(3))};
    }
    std::vector<std::size_t> sizes{result.encoder.features()};
    for (std::size_t hidden = random_.below(3); hidden > 0; --hidden) {
      sizes.push_back(1 + random_.below(9));
    }
    sizes.push_back(targets.size());
    result.mlp = random_mlp(sizes, activations[random_.below(activations.size())], random_);
    for (std::size_t k = 0; k < targets.size(); ++k) {
      result.shares.push_back(random_.uniform(0.1, 1));
    }
    return result;
  }

  /// Each output is among them with this probability, and one of them surely.
  template <class Make>
  std::vector<bpnn::TargetEncoding> targets(double probability, Make make) {
    const std::size_t sure = random_.below(parts_.outputs);
    std::vector<bpnn::TargetEncoding> result;
    for (std::size_t k = 0; k < parts_.outputs; ++k) {
      if (k == sure || chance(probability)) {
        result.push_back(make(k));
      }
    }
    return result;
  }

  void add_members(bool classifier) {
    const auto target = [&](std::size_t k) -> bpnn::TargetEncoding {
      if (classifier) {
        return {k};
      }
      const bool logarithm = positive_[k] || chance(0.2);
      return {k, random_.uniform(2, 4), random_.uniform(0.1, logarithm ? 0.2 : 2), logarithm};
    };
    std::vector<double> totals(parts_.outputs);
    for (std::size_t m = 1 + random_.below(4); m > 0; --m) {
      bpnn::Member next = member(parts_.inputs, targets(classifier || m == 1 ? 1 : 0.5, target));
      next.mlp.softmax = classifier;
      for (std::size_t k = 0; k < next.shares.size(); ++k) {
        totals[next.encoder.targets[k].output] += next.shares[k];
      }
      parts_.members.push_back(next);
    }
    for (bpnn::Member& one : parts_.members) {
      for (std::size_t k = 0; k < one.shares.size(); ++k) {
        one.shares[k] /= totals[one.encoder.targets[k].output];
      }
    }
  }

  void add_uncertainty() {
    for (std::size_t k = 0; k < parts_.outputs; ++k) {
      bpnn::Calibration known{positive_[k], random_.uniform(0, 0.3), chance(0.7) ? 0.8 : 0};
      for (std::size_t c = 0; c < parts_.domain.size(); ++c) {
        known.worth.push_back(random_.uniform(0, 0.3));
      }
      for (std::size_t count = chance(0.5) ? 4 : 40; known.scores.size() < count;) {
        known.scores.push_back(random_.uniform(0, 2));
      }
      std::ranges::sort(known.scores);
      parts_.uncertainty.outputs.push_back(known);
    }
    parts_.uncertainty.extrapolation = random_.uniform(0, 1);
    const auto noise = [](std::size_t k) { return bpnn::TargetEncoding{k, 0.1, 0.05, true}; };
    for (std::size_t n = random_.below(3); n > 0; --n) {
      parts_.uncertainty.networks.push_back(
          member(parts_.inputs + parts_.outputs, targets(0.5, noise)));
    }
  }

  /// Near the targets' offsets, so that some predictions reach them and others do not.
  void add_bounds(bpnn::Random random) {
    parts_.bounds.resize(parts_.outputs);
    for (bpnn::Bounds& ends : parts_.bounds) {
      ends.low = random.uniform() < 0.7 ? random.uniform(1.5, 3) : ends.low;
      ends.high = random.uniform() < 0.7 ? random.uniform(3, 4.5) : ends.high;
    }
  }

  bpnn::Random random_;
  bpnn::ModelParts parts_;
  bpnn::Domain columns_;
  std::vector<bool> is_category_;
  std::vector<bool> positive_;
  std::optional<std::size_t> text_;  // its first input
};

/// Predicts its input twice, the first time within the `bounds`. Two members lie 0.3 to each side,
/// and the first output's noise is 0.8 y, so its interval reaches hypot(0.3, 0.8 y).
inline bpnn::Model bounded_line(bpnn::Bounds bounds) {
  const bpnn::Mlp twice{{{xt::ones<double>({2, 1}), xt::zeros<double>({2}), bpnn::Linear{}}}};
  bpnn::ModelParts parts{1, 2, {}};
  for (const double offset : {-0.3, 0.3}) {
    parts.members.push_back({{{{0}}, {{0, offset}, {1, offset}}}, twice, {0.5, 0.5}});
  }
  const bpnn::Calibration known{false, 0, 1, {}, std::vector(99, 1.0)};
  parts.uncertainty = {{known, known}, {{{{{1}}, {{0, 0, 0.8}, {1, 0, 0}}}, twice, {1, 1}}}};
  parts.bounds = {bounds, {}};
  return bpnn::Model(std::move(parts));
}

/// The largest difference, over 1 plus the expected size. Infinite unless NaN meets NaN.
template <class A, class B>
double relative_gap(const A& actual, const B& expected) {
  std::vector<double> a = values_of(actual);
  std::vector<double> b = values_of(expected);
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    const bool same = a[i] == b[i] || (std::isnan(a[i]) && std::isnan(b[i]));
    a[i] = same ? 0 : (a[i] - b[i]) / (1 + std::abs(b[i]));
    b[i] = 0;
  }
  return gap(a, b);
}
