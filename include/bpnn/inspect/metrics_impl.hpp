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

inline std::string class_text(const ClassErrors& errors) {
  std::string lines =
      text("accuracy ", percent(errors.accuracy), ", balanced accuracy ",
           percent(errors.balanced_accuracy), ", log loss ", rounded(errors.log_loss),
           "\nalways naming the commonest class would be wrong for ",
           percent(errors.commonest_class_error), " of the rows");
  if (errors.auc) {
    lines += text("\nAUC ", rounded(*errors.auc),
                  " for ranking the rows by probability (1 is perfect, and guessing gets 0.5)");
  }
  if (errors.average_precision) {
    // Of two classes, the rarer one's share is the error of naming the other.
    lines += text("\naverage precision ", rounded(*errors.average_precision), " for finding \"",
                  errors.classes[errors.rarer_class], "\" (1 is perfect, and guessing gets ",
                  rounded(errors.commonest_class_error), ')');
  }
  return lines + confusion_text(errors);
}

inline std::string target_text(const TargetErrors& errors) {
  std::string line =
      text(errors.name, ": RMSE ", rounded(errors.rmse), ", MAE ", rounded(errors.mae), ", R",
           symbol::squared, ' ', std::round(1e4 * errors.r_squared) / 1e4);
  if (errors.median_relative_error) {
    line += text(", median relative error ", rounded(100 * *errors.median_relative_error), '%');
  }
  return line + (errors.coverage ? ", 95% intervals cover " + percent(*errors.coverage) : "");
}

}  // namespace detail

std::string Evaluation::text() const {
  if (classes) {
    return detail::class_text(*classes);
  }
  std::string lines;
  for (const TargetErrors& target : targets) {
    lines += (lines.empty() ? "" : "\n") + detail::target_text(target);
  }
  return lines;
}

}  // namespace bpnn
