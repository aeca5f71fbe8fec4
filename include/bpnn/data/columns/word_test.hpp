#pragma once

#include <bpnn/core/random.hpp>
#include <bpnn/data/additive_model.hpp>
#include <bpnn/data/clusters.hpp>

namespace bpnn::detail {

/// Of these columns of text, those whose words do not help: on held-out rows, their effects fail to
/// predict what an additive model of the other columns gets wrong.
inline Indices useless_texts(const DatasetView& data, const Indices& texts) {
  constexpr std::size_t enough_rows = 20'000;
  constexpr std::size_t part_count = 5;
  constexpr std::size_t most_targets = 10;
  constexpr double convincing = 3;  // standard errors

  Indices rows(data.rows);
  Random(0).permutation(rows);
  rows.resize(std::min(rows.size(), enough_rows));
  const Indices parts =
      cluster_parts(data.groups.empty() ? first_indices(data.rows)
                                        : Indices(data.groups.begin(), data.groups.end()),
                    rows, part_count);
  const auto held_out = [&](const AdditiveModel& model, const std::vector<double>& targets) {
    std::vector<double> predictions(rows.size());
    for (std::size_t part = 0; part < part_count; ++part) {
      const std::vector<double> effects = model.effects(targets, part);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        predictions[i] = parts[i] == part ? model.sum(i, effects) : predictions[i];
      }
    }
    return predictions;
  };

  const auto columns = data.columns();
  std::vector<PositionTerm> other_terms;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (std::ranges::count(texts, c) == 0) {
      std::ranges::copy(position_terms(columns[c]), std::back_inserter(other_terms));
    }
  }
  AdditiveModel others(data, rows, parts, other_terms);
  std::vector<std::vector<double>> residuals = additive_targets(data, rows, {}, most_targets);
  for (std::vector<double>& values : residuals) {
    values = others.without_linear_part(values);
    std::ranges::transform(values, held_out(others, values), values.begin(), std::minus());
  }

  Indices useless;
  for (const std::size_t c : texts) {
    const AdditiveModel words(data, rows, parts, position_terms(columns[c]));
    std::vector<double> products(rows.size());
    for (const std::vector<double>& values : residuals) {
      const std::vector<double> predictions = held_out(words, values);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        products[i] += values[i] * predictions[i];
      }
    }
    Moments agreement;
    for (const double product : products) {
      agreement.add(product);
    }
    // Each pair of rows counts twice, since each is held out when the other is fitted.
    if (!(agreement.mean() * std::sqrt(agreement.total() / 2) >
          convincing * agreement.deviation())) {
      useless.push_back(c);
    }
  }
  return useless;
}

}  // namespace bpnn::detail
