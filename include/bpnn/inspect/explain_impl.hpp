#pragma once

#include <bpnn/inspect/explain.hpp>
#include <bpnn/inspect/figures.hpp>
#include <bpnn/inspect/shapley.hpp>

namespace bpnn {

namespace detail {

/// A model that stores no typical row, such as one from a `Network`, has the centres of its scaling
/// in its place, and no category.
inline std::vector<double> typical_sample(const ModelParts& parts, const DatasetView& view) {
  if (!parts.typical.empty()) {
    return parts.typical;
  }
  std::vector<double> x(parts.inputs);
  for (const Member& member : parts.members) {
    for (const InputEncoding& encoding : member.encoder.inputs) {
      x[encoding.input] = encoding.unscaled(0);
    }
  }
  for (const auto& span : view.columns()) {
    std::fill_n(&x[span.first], span.one_hot(), 0);
  }
  return x;
}

inline void name_outputs(const DatasetView& view, Explanation& result) {
  for (std::size_t k = 0; k < view.outputs(); ++k) {
    result.outputs.push_back(view.has_classes() ? "probability of " + view.schema->classes[k]
                                                : view.target_name(k));
  }
  const auto likeliest = std::ranges::max_element(result.prediction) - result.prediction.begin();
  result.main_outputs = !view.has_classes()   ? first_indices(view.outputs())
                        : view.outputs() == 2 ? Indices{1}
                                              : Indices{static_cast<std::size_t>(likeliest)};
}

}  // namespace detail

std::vector<Explanation::Entry> Explanation::largest(std::size_t most, std::size_t output) const {
  if (output >= outputs.size()) {
    detail::reject("output: expected a position below ", outputs.size(), ", got ", output);
  }
  std::vector<Entry> entries;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (std::abs(values(c, output)) > 0) {
      entries.push_back({columns[c], c, values(c, output)});
    }
  }
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return -std::abs(entry.value); });
  entries.resize(std::min(most, entries.size()));
  return entries;
}

std::string Explanation::text(std::size_t most) const {
  std::string lines;
  for (const std::size_t k : main_outputs) {
    lines += detail::text(lines.empty() ? "" : "\n", outputs[k], " is predicted as ",
                          detail::rounded(prediction[k]), ", and as ", detail::rounded(baseline[k]),
                          " for a typical row");
    const auto add = [&](const std::string& name, double value) {
      lines += "\n  " + name + (value > 0 ? ": +" : ": ") + detail::rounded(value);
    };
    const std::vector<Entry> all = largest(columns.size(), k);
    double rest = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (i < most) {
        add(all[i].name, all[i].value);
      } else {
        rest += all[i].value;
      }
    }
    if (all.size() > most) {
      add(detail::text(all.size() - most, " more"), rest);
    }
  }
  return lines;
}

Explanation explain(const Model& model, const Samples<double>& x, const ExplainOptions& options) {
  constexpr std::size_t most_evaluations = 10'000'000;
  constexpr std::size_t least_pairs = 4;  // of orders, however many columns there are
  detail::require_count("evaluations", options.evaluations, most_evaluations);
  const Array<double> prediction = model.predict(x);
  if (prediction.size() != model.outputs()) {
    detail::reject("x: expected one sample to explain, got ", x.shape().describe());
  }
  if (!options.baseline.empty() && options.baseline.size() != model.inputs()) {
    detail::reject("baseline: expected ", model.inputs(), " inputs, got ", options.baseline.size());
  }
  std::vector<double> storage;
  const detail::DatasetView view{&model.schema(), x.read(storage), nullptr, 1,
                                 model.inputs(),  model.outputs()};
  const std::vector<double> baseline =
      options.baseline.empty() ? detail::typical_sample(model.parts(), view) : options.baseline;
  Explanation result{.prediction = {prediction.begin(), prediction.end()},
                     .baseline = std::vector<double>(model.outputs())};
  model.predict(baseline, result.baseline);
  detail::name_outputs(view, result);

  // A column that is the same in both samples has no share, and costs nothing.
  std::vector<detail::DatasetView::ColumnSpan> differing;
  detail::Indices positions;
  for (const auto& span : view.columns()) {
    if (!detail::same_values({view.x + span.first, span.count()}, &baseline[span.first])) {
      differing.push_back(span);
      positions.push_back(result.columns.size());
    }
    result.columns.push_back(view.column_name(result.columns.size()));
  }
  const std::size_t count = differing.size();
  const detail::ShapleyValues shapley(model, view.x, baseline, differing);
  result.is_exact = std::cmp_less(count, std::bit_width(options.evaluations));
  const std::vector<double> values =
      result.is_exact
          ? shapley.exact()
          : shapley.sampled(std::max(least_pairs, options.evaluations / (2 * count + 2)),
                            Random(options.seed));
  result.values = Array<double>::from_shape({result.columns.size(), model.outputs()});
  result.values.fill(0);
  for (std::size_t i = 0; i < count; ++i) {
    std::copy_n(&values[i * model.outputs()], model.outputs(), &result.values(positions[i], 0));
  }
  return result;
}

}  // namespace bpnn
