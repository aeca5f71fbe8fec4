#pragma once

#include <bpnn/data/column_inputs.hpp>

// Lines a Dataset up with a model that was fitted to another table.
namespace bpnn::detail {

/// The columns of a Dataset by name, as near as possible to how they stood in its table.
class DatasetColumns {
 public:
  explicit DatasetColumns(const Dataset& data) : data_(data) {
    std::size_t first = 0;
    for (const Column& column : data.schema.inputs) {
      firsts_.push_back(first);
      first += column.inputs();
    }
    if (!firsts_.empty() && data.inputs.size() != data.rows() * first) {
      reject("Dataset: its schema describes ", first, " inputs, but `inputs` has another number");
    }
    if (!data.schema.targets.empty() &&
        data.targets.size() != data.rows() * data.schema.targets.size()) {
      reject(
          "Dataset: expected `targets` to have a row for each row of `inputs`, and a column "
          "for each target in its schema");
    }
    names_ = column_names(data.schema.inputs);
    names_.insert(names_.end(), data.schema.targets.begin(), data.schema.targets.end());
    for (const SourceColumn& original : data.originals) {
      if (original.values.size() == data.rows() && std::ranges::count(names_, original.name) == 0) {
        names_.push_back(original.name);
      }
    }
    spellings_ = Spellings(names_);
  }

  bool has(const std::string& name) const { return spellings_.find(name) != Spellings::none; }

  /// The first input of a column that is just like this one, if there is any.
  std::optional<std::size_t> first_input_of(const Column& column) const {
    const std::size_t c = spellings_.find(column.name);
    return c < firsts_.size() && data_.schema.inputs[c] == column ? std::optional(firsts_[c])
                                                                  : std::nullopt;
  }

  SourceColumn find(const std::string& name) const {
    const std::size_t c = spellings_.find(name);
    if (c >= Spellings::several) {
      reject("the model needs one column named ", in_quotes(name), ", but the data has ",
             quoted_list(names_));
    }
    const auto original = std::ranges::find(data_.originals, names_[c], &SourceColumn::name);
    if (original != data_.originals.end() && original->values.size() == data_.rows()) {
      return *original;
    }
    return c < firsts_.size() ? input(c) : target(c - firsts_.size());
  }

  SourceColumn target(std::size_t k) const {
    SourceColumn source{"", data_.schema.classes};
    const std::size_t width = data_.targets.size() / data_.rows();
    for (std::size_t r = 0; r < data_.rows(); ++r) {
      source.values.push_back(data_.targets.data()[r * width + k]);
    }
    return source;
  }

 private:
  SourceColumn input(std::size_t c) const {
    const Column& column = data_.schema.inputs[c];
    if (column.kind == Column::Kind::text || (column.is_number() && column.inputs() > 1)) {
      reject("Dataset: its rows have changed, so ", in_quotes(column.name),
             " cannot be read again for another model; pass that model's schema to `dataset`");
    }
    SourceColumn source{column.name, column.categories, {}, column.kind == Column::Kind::date};
    const std::size_t width = data_.inputs.size() / data_.rows();
    for (std::size_t r = 0; r < data_.rows(); ++r) {
      const double* const begin = data_.inputs.data() + r * width + firsts_[c];
      const double* const largest = std::max_element(begin, begin + column.inputs());
      source.values.push_back(source.holds_times     ? column.calendar.time_at(*begin)
                              : !column.is_one_hot() ? *begin
                              : *largest > 0         ? static_cast<double>(largest - begin)
                                                     : missing_value);
      if (column.has_positions() &&
          (*begin < 0 || *begin >= static_cast<double>(column.categories.size()))) {
        reject("Dataset: expected the position of a category for ", in_quotes(column.name),
               ", got ", *begin, " at row ", r);
      }
    }
    return source;
  }

  const Dataset& data_;
  std::vector<std::size_t> firsts_;  // the first input of each column
  std::vector<std::string> names_;   // of the inputs, then the targets, then those left out
  Spellings spellings_;
};

/// Replaces labels by their positions in `classes`, to which it appends those that are new.
inline std::vector<double> class_positions(SourceColumn source, std::vector<std::string>& classes) {
  source = with_labels(std::move(source));
  const Column old{"", classes};
  const LabelFinder known(old);
  std::vector<std::size_t> positions(source.labels.size(), Spellings::none);
  for (double& value : source.values) {
    if (std::isnan(value)) {
      continue;
    }
    const auto label = static_cast<std::size_t>(value);
    if (positions.at(label) == Spellings::none) {
      positions[label] = known.find(source.labels[label], source.format).value_or(classes.size());
      if (positions[label] == classes.size()) {
        classes.push_back(source.labels[label]);
      }
    }
    value = static_cast<double>(positions[label]);
  }
  return std::move(source.values);
}

inline void conform_targets(const DatasetColumns& columns, const Dataset& data, Dataset& result) {
  const std::vector<std::string>& names = result.schema.targets;
  const bool by_name = !names.empty() && !data.schema.targets.empty();
  const bool classifier = !result.schema.classes.empty();
  const std::size_t count = by_name ? names.size() : data.targets.size() / data.rows();
  if (classifier && count != 1) {
    reject("the model is a classifier, which has one target, but the data has ", count);
  }
  result.targets = Array<double>::from_shape({data.rows(), count});
  for (std::size_t k = 0; k < count; ++k) {
    SourceColumn source = by_name ? columns.find(names[k]) : columns.target(k);
    if (!classifier && !source.labels.empty()) {
      reject("the model predicts numbers, but the data's target has classes such as ",
             in_quotes(source.labels[0]));
    }
    const std::vector<double> values =
        classifier ? class_positions(std::move(source), result.schema.classes)
                   : std::move(source.values);
    for (std::size_t r = 0; r < data.rows(); ++r) {
      result.targets.data()[r * count + k] = values[r];
    }
  }
}

inline void conform_inputs(const DatasetColumns& columns, const Dataset& data, Dataset& result) {
  result.inputs = Array<double>::from_shape({data.rows(), input_count(result.schema.inputs)});
  std::size_t next = 0;
  for (const Column& column : result.schema.inputs) {
    const std::size_t first = std::exchange(next, next + column.inputs());
    const auto same = columns.first_input_of(column);
    const std::size_t width = data.inputs.size() / data.rows();
    for (std::size_t r = 0; same && r < data.rows(); ++r) {
      std::copy_n(data.inputs.data() + r * width + *same, column.inputs(),
                  &result.inputs(r, first));
    }
    if (same && (column.categories.empty() || column.kind == Column::Kind::text)) {
      continue;
    }
    SourceColumn source = column.role == Column::Role::group && !columns.has(column.name)
                              ? SourceColumn{"", {}, std::vector(data.rows(), missing_value)}
                              : columns.find(column.name);
    if (!same) {
      const ColumnInputs inputs(column, source);
      inputs.require_readable();
      inputs.write_all(result.inputs, first);
    }
    if (!column.categories.empty()) {  // whose inputs cannot show a new category
      source.name = column.name;
      result.originals.push_back(std::move(source));
    }
  }
}

/// The same rows with the model's inputs, targets and classes, matched by name. Labels that the
/// model does not know are appended to the result's classes. Where the model or the data has no
/// names, inputs and targets are taken in order, and the caller checks how many there are.
inline Dataset conform(const Dataset& data, const Schema& model_schema) {
  if (data.rows() == 0 || data.targets.dimension() == 0 || data.targets.shape()[0] != data.rows()) {
    reject("Dataset: expected one row or more, and as many rows of `targets` as of `inputs`");
  }
  const DatasetColumns columns(data);
  Dataset result{model_schema, {}, {}, data.weights, data.groups, data.lines, data.notices};
  if (model_schema.inputs.empty() || data.schema.inputs.empty()) {
    result.inputs = data.inputs;
  } else {
    conform_inputs(columns, data, result);
  }
  conform_targets(columns, data, result);
  return result;
}

}  // namespace bpnn::detail
