#pragma once

#include <bpnn/core/random.hpp>
#include <bpnn/core/statistics.hpp>
#include <bpnn/model/model.hpp>

// Made-up samples, on which an export is tested without giving away any of the user's data.
namespace bpnn::detail {

/// Random rows in which each input lies within one scale of its centre. A category's inputs are
/// fractions that add up to about 1, so that all their weights take part.
inline Array<double> probe_rows(const ModelParts& parts, std::size_t count) {
  Random random(0);
  auto rows = Array<double>::from_shape({count, parts.inputs});
  for (std::size_t r = 0; r < count; ++r) {
    double* const x = rows.data() + r * parts.inputs;
    std::generate_n(x, parts.inputs, [&random] { return random.uniform(); });
    for (const Member& member : parts.members) {
      for (const InputEncoding& one : member.encoder.inputs) {
        x[one.input] = one.unscaled(random.uniform(-1, 1));
      }
    }
    const auto choose_positions = [&](const Embedding& embedding) {
      for (std::size_t i = 0; i < embedding.count && embedding.rows() > 0; ++i) {
        x[embedding.input + i] = static_cast<double>(random.below(embedding.rows()));
      }
    };
    for (const Member& member : parts.members) {
      std::ranges::for_each(member.encoder.embeddings, choose_positions);
    }
    choose_positions(parts.offsets.table);
    for (const ColumnDomain& column : parts.domain) {
      std::generate_n(x + column.first, column.categories, [&] {
        return random.uniform(0, 2) / static_cast<double>(column.categories);
      });
    }
  }
  return rows;
}

/// A bound hides what rounding does to the networks, and other samples will not reach it.
inline Model without_bounds(const Model& model) {
  ModelParts parts = model.parts();
  parts.bounds.clear();
  return Model(std::move(parts));
}

/// Probes of which the first meets the bounds, if any does, and the others meet them least. Only
/// an output that is not held at a bound shows a damaged weight.
inline Array<double> telling_probe_rows(const Model& model, std::size_t count) {
  constexpr std::size_t candidates_for_each = 16;
  const std::vector<Bounds>& bounds = model.parts().bounds;
  if (std::ranges::all_of(bounds, [](const Bounds& ends) { return ends == Bounds{}; })) {
    return probe_rows(model.parts(), count);
  }
  const Array<double> candidates = probe_rows(model.parts(), candidates_for_each * count);
  const Array<double> means = without_bounds(model).predict(candidates);
  std::vector<double> held(candidates_for_each * count);
  for (std::size_t at = 0; at < means.size(); ++at) {
    held[at / bounds.size()] += bounds[at % bounds.size()].excludes(means.data()[at]) ? 1 : 0;
  }
  const std::vector<std::size_t> order = ranking(held);
  auto rows = Array<double>::from_shape({count, model.inputs()});
  for (std::size_t r = 0; r < count; ++r) {
    std::copy_n(&candidates(r == 0 ? order.back() : order[r - 1], 0), model.inputs(), &rows(r, 0));
  }
  return rows;
}

/// Moves each value by up to `rounding` times its size.
inline void jitter(Array<double>& values, double rounding, Random& random) {
  for (double& value : values.storage()) {
    value *= 1 + random.uniform(-rounding, rounding);
  }
}

/// The model with errors in its weights like those of arithmetic with this relative rounding.
inline Model jittered(const Model& model, double rounding) {
  Random random(0);
  ModelParts parts = model.parts();
  for (Member& member : parts.members) {
    member.single_precision = false;  // which would round the errors away
    for (Mlp::Layer& layer : member.mlp.layers) {
      jitter(layer.weights, rounding, random);
      jitter(layer.biases, rounding, random);
    }
  }
  return Model(std::move(parts));
}

/// For each of these predictions, about the standard deviation of its target near that value.
inline Array<double> typical_variation(const ModelParts& parts, const Array<double>& predictions) {
  Array<double> variation = predictions;
  std::ranges::fill(variation.storage(), 0);
  for (const Member& member : parts.members) {
    for (const TargetEncoding& one : member.encoder.targets) {
      for (std::size_t at = one.output; at < variation.size(); at += parts.outputs) {
        const double size = std::abs(predictions.data()[at]);
        const bool unscaled = one.offset == 0 && one.scale == 1;
        const double here = one.logarithm ? one.scale * size
                            : unscaled    ? std::max(1.0, size)
                                          : one.scale;
        variation.data()[at] = std::max(variation.data()[at], here);
      }
    }
  }
  return variation;
}

}  // namespace bpnn::detail
