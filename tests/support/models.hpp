#pragma once

#include "networks.hpp"

/// Text that would break out of a C string or comment, or run in a shell or spreadsheet.
inline constexpr const char* awkward_text = "=a\"*/ `b` $c\\ ?\?/\n#é'";

/// Untrained, but with every part that a model can have.
inline bpnn::Model sample_model(bool classifier) {
  using namespace bpnn::detail;
  ModelData data{{{{10, 0.3, 0.5}, {4, 0, 0.5}}, Scaling::identity(2), {}},
                 {{0, 0, 0}, {20, 1, 1}}};
  const bpnn::NetworkOptions start{.initializer = bpnn::Uniform{-1, 1}};
  for (const AnyActivation* hidden :
       {&any_activation<bpnn::Tanh>, &any_activation<bpnn::Relu>, &any_activation<bpnn::Silu>,
        &any_activation<bpnn::Sigmoid>, &any_activation<bpnn::LeakyRelu>}) {
    const std::size_t width = 2 + data.ensemble.members.size();
    Member& member =
        data.ensemble.members.emplace_back(member_of(SgdNet({3, width, 3, 2}, {}, start)));
    member.hidden = hidden;
    member.output = classifier ? nullptr : member.output;
    member.share = 0.2;
  }
  bpnn::Names names{{{"load"}, {awkward_text, {"no", "yes"}}}, {"strain"}};
  if (classifier) {
    data.classes = {"sound", awkward_text};
  } else {
    data.ensemble.outputs = {{100, -1.0 / 3}, {20, 0.1}};
    data.calibration = {{0.1, {0.5, 1, 2}}, {0.2, {0.1, 0.7}}};
    names.targets.emplace_back("heat");
  }
  return bpnn::Model(std::move(data)).with_names(names);
}

inline Matrix sample_rows() { return {{10, 1, 0}, {-3.5, 0, 1}, {19.25, 0, 1}, {400, 1, 0}}; }
