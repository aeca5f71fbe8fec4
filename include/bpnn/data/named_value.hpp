#pragma once

#include <bpnn/core/samples.hpp>
#include <string>
#include <variant>

namespace bpnn {

/// The value of one column, for `Model::encode`: `{"weight", 2200}` or `{"origin", "japan"}`.
struct NamedValue {
  /// A number.
  template <detail::Number T>
  NamedValue(std::string name, T number)
      : column(std::move(name)), value(static_cast<double>(number)) {}
  /// A category, a text, a date, or a number with its unit.
  NamedValue(std::string name, std::string text)
      : column(std::move(name)), value(std::move(text)) {}

  std::string column;                       ///< The column's name.
  std::variant<double, std::string> value;  ///< A number or text.
};

}  // namespace bpnn
