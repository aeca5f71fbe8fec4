#pragma once

#include "networks.hpp"

/// Text that would break out of a C string or comment, or run in a shell or spreadsheet.
inline constexpr const char* awkward_text = "=a\"*/ `b` $c\\ ?\?/\n#é'";

/// Random weights for layers of these sizes, with a linear last layer.
inline bpnn::Mlp random_mlp(const std::vector<std::size_t>& sizes, bpnn::AnyActivation hidden,
                            bpnn::Random& random) {
  bpnn::Mlp mlp;
  for (std::size_t l = 1; l < sizes.size(); ++l) {
    Matrix biases = random_matrix(1, sizes[l], random);
    biases.reshape({sizes[l]});
    mlp.layers.push_back({random_matrix(sizes[l], sizes[l - 1], random), biases,
                          l + 1 < sizes.size() ? hidden : bpnn::Linear{}});
  }
  return mlp;
}

/// Untrained, with a number and a category as columns, and five networks.
inline bpnn::Model sample_model(bool classifier) {
  bpnn::Random random(1);
  bpnn::ModelParts parts{3, 2, {}};
  bpnn::Encoder encoder{{{0, 10, 4}, {1}, {2, 0.5, 0.5}}, {{0}, {1}}};
  parts.schema = {{{{"load"}, {awkward_text, {"no", "yes"}}}, {"strain"}}};
  parts.domain = {{.low = 0, .middle = 10, .high = 20}, {.first = 1, .categories = 2}};
  if (classifier) {
    parts.schema.classes = {"sound", awkward_text};
  } else {
    encoder.targets = {{0, 100, 20}, {1, -1.0 / 3, 0.1}};
    parts.uncertainty.outputs = {{false, 2, 1, {20, 5}, {0.5, 1, 2}},
                                 {false, 0.02, 1, {0.1, 0.1}, {0.1, 0.7}}};
    parts.schema.targets.emplace_back("heat");
  }
  for (const auto hidden : std::initializer_list<bpnn::AnyActivation>{
           bpnn::Tanh{}, bpnn::Relu{}, bpnn::Silu{}, bpnn::Sigmoid{}, bpnn::LeakyRelu{}}) {
    const bpnn::Mlp mlp = random_mlp({3, 2 + parts.members.size(), 3, 2}, hidden, random);
    parts.members.push_back({encoder, {mlp.layers, classifier}, {0.2, 0.2}});
  }
  return bpnn::Model(std::move(parts));
}

inline Matrix sample_rows() { return {{10, 1, 0}, {-3.5, 0, 1}, {19.25, 0, 1}, {400, 1, 0}}; }
