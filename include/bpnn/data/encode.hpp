#pragma once

#include <bpnn/core/samples.hpp>
#include <bpnn/data/schema.hpp>
#include <limits>
#include <variant>

namespace bpnn {

/// The value of one column, for `Model::encode`: `{"weight", 2200}` or `{"origin", "japan"}`.
struct NamedValue {
  /// A number.
  template <detail::Number T>
  NamedValue(std::string name, T number)
      : column(std::move(name)), value(static_cast<double>(number)) {}
  /// A category.
  NamedValue(std::string name, std::string category)
      : column(std::move(name)), value(std::move(category)) {}

  std::string column;                       ///< The column's name.
  std::variant<double, std::string> value;  ///< A number or a category.
};

namespace detail {

inline Array<double> encode(const Schema& schema, const std::vector<NamedValue>& values) {
  std::vector<double> inputs;
  for (const Column& column : schema.inputs) {
    const auto given = std::ranges::find(values, column.name, &NamedValue::column);
    if (column.categories.empty()) {
      inputs.push_back(given == values.end() ? std::numeric_limits<double>::quiet_NaN()
                                             : std::get<double>(given->value));
    }
    for (const std::string& category : column.categories) {
      inputs.push_back(given != values.end() && std::get<std::string>(given->value) == category);
    }
  }
  return xt::adapt(inputs);
}

}  // namespace detail
}  // namespace bpnn
