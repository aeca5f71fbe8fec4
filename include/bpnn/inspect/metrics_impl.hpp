#pragma once

#include <bpnn/core/symbols.hpp>
#include <bpnn/inspect/figures.hpp>
#include <bpnn/inspect/metrics.hpp>

namespace bpnn {

namespace detail {

inline std::string confusion_text(const ClassErrors& errors) {
  constexpr std::size_t most_classes = 12;
  const std::size_t count = errors.classes.size();
  if (count > most_classes) {
    return "";
  }
  std::size_t width = 7;
  for (const std::string& label : errors.classes) {
    width = std::max(width, label.size());
  }
  const auto cell = [&](const std::string& content) {
    return text(' ', std::setw(static_cast<int>(width)), content);
  };
  std::string lines =
      "\nconfusion matrix, with a row for each actual class and a column for each "
      "predicted one:\n" +
      cell("");
  for (const std::string& label : errors.classes) {
    lines += cell(label);
  }
  for (std::size_t i = 0; i < count * count; ++i) {
    lines += (i % count == 0 ? '\n' + cell(errors.classes[i / count]) : "") +
             cell(text(errors.confusion.data()[i]));
  }
  return lines;
}

}  // namespace detail

std::string Evaluation::text() const {
  using detail::percent;
  using detail::rounded;
  if (classes) {
    return detail::text("accuracy ", percent(classes->accuracy), ", balanced accuracy ",
                        percent(classes->balanced_accuracy), ", log loss ",
                        rounded(classes->log_loss), detail::confusion_text(*classes));
  }
  std::string lines;
  for (const TargetErrors& target : targets) {
    lines +=
        detail::text(lines.empty() ? "" : "\n", target.name, ": RMSE ", rounded(target.rmse),
                     ", MAE ", rounded(target.mae), ", R", detail::symbol::squared, ' ',
                     std::round(1e4 * target.r_squared) / 1e4,
                     target.coverage ? ", 95% intervals cover " + percent(*target.coverage) : "");
  }
  return lines;
}

}  // namespace bpnn
