#pragma once

#include <bpnn/data/column_inputs.hpp>
#include <bpnn/data/named_value.hpp>

namespace bpnn::detail {

inline SourceColumn as_column(const NamedValue& given) {
  if (const double* const number = std::get_if<double>(&given.value)) {
    return {given.column, {}, {*number}};
  }
  const auto& label = std::get<std::string>(given.value);
  return label.empty() ? SourceColumn{given.column, {}, {missing_value}}
                       : SourceColumn{given.column, {label}, {0}};
}

/// One sample from values by name.
inline Array<double> encode(const Schema& schema, const std::vector<NamedValue>& values) {
  if (schema.inputs.empty()) {
    reject("encode: the model has no column names; fit it to a Dataset, or call with_names");
  }
  const std::vector<std::string> names = column_names(schema.inputs);
  const Spellings known(names);
  std::vector<SourceColumn> sources(names.size());
  for (const NamedValue& given : values) {
    const std::size_t c = known.find(given.column);
    if (c >= Spellings::several) {
      reject("encode: the model has no column named ", in_quotes(given.column), "; use one of ",
             quoted_list(names));
    }
    if (!sources[c].values.empty()) {
      reject("encode: ", in_quotes(names[c]), " is given twice");
    }
    sources[c] = as_column(given);
  }
  auto inputs = Array<double>::from_shape({input_count(schema.inputs)});
  double* next = inputs.data();
  for (std::size_t c = 0; c < names.size(); ++c) {
    const Column& column = schema.inputs[c];
    const bool is_code = sources[c].labels.empty();
    sources[c].values.resize(1, missing_value);
    const ColumnInputs encoded(column, std::move(sources[c]));
    if (is_code && encoded.reading(0).state == Reading::State::unseen &&
        std::ranges::none_of(column.categories, is_plain_decimal)) {
      reject("encode: the model takes a category for ", in_quotes(column.name),
             ", got a number; use one of ", quoted_list(column.categories));
    }
    encoded.require_readable();
    encoded.write(0, next);
    next += column.inputs();
  }
  return inputs;
}

}  // namespace bpnn::detail
