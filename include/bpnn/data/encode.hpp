#pragma once

#include <bpnn/core/samples.hpp>
#include <bpnn/data/dataset.hpp>
#include <bpnn/data/named_value.hpp>
#include <bpnn/data/spelling.hpp>
#include <limits>

namespace bpnn::detail {

inline constexpr double missing_value = std::numeric_limits<double>::quiet_NaN();

inline std::vector<std::string> column_names(const std::vector<Column>& columns) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &Column::name);
  return names;
}

inline std::size_t input_count(const std::vector<Column>& columns) {
  std::size_t count = 0;
  for (const Column& column : columns) {
    count += column.inputs();
  }
  return count;
}

/// Turns numeric codes into labels. A column of labels stays as it is.
inline SourceColumn with_labels(SourceColumn source) {
  if (source.labels.empty()) {
    std::unordered_map<double, std::size_t> positions;
    for (double& value : source.values) {
      if (!std::isnan(value)) {
        const auto [entry, is_new] = positions.emplace(value, positions.size());
        if (is_new) {
          source.labels.push_back(number_label(value));
        }
        value = static_cast<double>(entry->second);
      }
    }
  }
  return source;
}

/// Turns the values of one column into the inputs that it feeds.
class ColumnInputs {
 public:
  ColumnInputs(const Column& column, SourceColumn source)
      : categories_(column.categories.size()),
        pools_(!column.pooled.empty()),
        source_(categories_ > 0 ? with_labels(std::move(source)) : std::move(source)) {
    if (source_.labels.empty()) {
      return;
    }
    if (categories_ == 0) {
      reject("the model takes a number for ", in_quotes(column.name), ", got the category ",
             in_quotes(source_.labels[0]), "; give a number, not text");
    }
    Spellings known(column.categories);
    for (const std::string& label : column.pooled) {
      known.add(label);
    }
    for (const std::string& label : source_.labels) {
      positions_.push_back(known.find(label));
    }
  }

  /// Fills the column's inputs, which begin at `inputs` and are zero. A new category counts as a
  /// rare one if those were pooled, and otherwise as missing.
  void write(std::size_t row, double* inputs) const {
    if (categories_ == 0) {
      *inputs = source_.values[row];
    } else if (!is_missing(row) && (pools_ || !is_new(row))) {
      inputs[std::min(positions_[label_index(row)], categories_ - 1)] = 1;
    }
  }

  bool is_missing(std::size_t row) const { return std::isnan(source_.values[row]); }

  /// Whether the row has a category that training did not see.
  bool is_new(std::size_t row) const {
    return categories_ > 0 && !is_missing(row) &&
           positions_[label_index(row)] >= Spellings::several;
  }

  /// Fills the column's inputs in every row of `inputs`, from the input `first` on.
  void write_all(Array<double>& inputs, std::size_t first) const {
    const std::size_t width = inputs.shape()[1];
    for (std::size_t r = 0; r < source_.values.size(); ++r) {
      write(r, inputs.data() + r * width + first);
    }
  }

 private:
  std::size_t label_index(std::size_t row) const {
    return static_cast<std::size_t>(source_.values[row]);
  }

  std::size_t categories_;
  bool pools_;
  SourceColumn source_;
  std::vector<std::size_t> positions_;  // of each label, among the categories and then the pooled
};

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
    if (is_code && encoded.is_new(0) && std::ranges::none_of(column.categories, is_plain_decimal)) {
      reject("encode: the model takes a category for ", in_quotes(column.name),
             ", got a number; use one of ", quoted_list(column.categories));
    }
    encoded.write(0, next);
    next += column.inputs();
  }
  return inputs;
}

}  // namespace bpnn::detail
