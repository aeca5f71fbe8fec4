#pragma once

#include <bpnn/core/large_pages.hpp>
#include <bpnn/data/columns/input_columns.hpp>
#include <bpnn/data/columns/rows.hpp>
#include <bpnn/data/columns/word_test.hpp>
#include <bpnn/data/conform.hpp>

namespace bpnn::detail {

/// From typed columns to a `Dataset`, for a new model or for one with a known schema.
class DatasetBuilder {
 public:
  /// `model` may be null.
  DatasetBuilder(SourceRows source, const DatasetOptions& options, const Schema* model)
      : source_(std::move(source)), roles_(source_, options, model) {
    read_targets_and_weight();
    choose_rows(source_, roles_, options.drop_outliers, data_.notices);
    roles_.choose_inputs(data_.notices);
    if (roles_.classify()) {
      add_classes(options.classify);
    } else {
      add_targets();
    }
    if (const auto column = roles_.find(Use::weight)) {
      data_.weights = source_.columns[*column].values;
    }
    if (model != nullptr && !model->inputs.empty()) {
      add_inputs_of(*model);
    } else {
      add_new_inputs();
    }
    sentinels_.tell(data_.notices);
    if (!gaps_.empty()) {
      data_.notices.push_back("Values are missing in " + first_few(gaps_) +
                              ". These rows are used, and the model learns what a gap means.");
    }
    keep_unused_columns();
    data_.lines = std::move(source_.lines);
  }

  Dataset take() { return std::move(data_); }

 private:
  /// An input, and the position of its source.
  using Input = std::pair<const Column*, std::size_t>;

  void read_targets_and_weight() {
    for (std::size_t c = 0; c < source_.columns.size(); ++c) {
      SourceColumn& source = source_.columns[c];
      const bool is_target = roles_.use(c) == Use::target && !roles_.classify();
      if (is_target || roles_.use(c) == Use::weight) {
        Column column{.name = source.name, .units = NumberCensus(source).column().units};
        column.units.resize(std::min<std::size_t>(column.units.size(), 1));
        const std::string remedy = is_target ? ", or use " + option_name("classify") +
                                                   " if the target's values are classes"
                                             : "";
        const std::vector<std::string> declared = source.format.missing;
        source = {source.name, {}, source_.read(c, column, remedy).values()};
        if (is_target) {
          column.missing = declared;
          sentinels_.find(column, source.values);
          source.format.missing = column.missing;
          remove_declared_gaps(source);
        }
      }
    }
  }

  void add_targets() {
    const std::size_t rows = source_.rows();
    data_.targets = Array<double>::from_shape({rows, roles_.targets().size()});
    for (const std::size_t column : roles_.targets()) {
      const SourceColumn& source = source_.columns[column];
      const std::size_t gaps = rows - filled_rows(source.values);
      if (gaps == rows) {
        reject_data("the target ", in_quotes(source.name), " has no values");
      }
      if (gaps > 0) {
        data_.notices.push_back(in_quotes(source.name) + " is missing in " + counted(gaps, "row") +
                                ", which still count for the other targets.");
      }
      for (std::size_t r = 0; r < rows; ++r) {
        data_.targets(r, data_.schema.targets.size()) = source.values[r];
      }
      data_.schema.targets.push_back(source.name);
    }
  }

  void add_classes(bool requested) {
    const SourceColumn& original = source_.columns[roles_.targets()[0]];
    SourceColumn source = original;
    if (join_spellings(source, false, data_.notices)) {
      data_.originals.push_back(original);
    }
    const std::size_t count = source.labels.size();
    if (count > max_classes || (!requested && count > 10 && 2 * count > source_.rows())) {
      reject_data("the target is neither numbers nor a few classes: it has ", count,
                  " different values, such as ", in_quotes(source.labels[0]),
                  ". Give numbers in one unit; for up to ", max_classes, " classes, use ",
                  option_name("classify"));
    }
    data_.schema.targets = {source.name};
    data_.schema.classes = source.labels;
    sort_labels(data_.schema.classes);
    data_.targets = Array<double>::from_shape({source_.rows(), std::size_t{1}});
    std::ranges::copy(class_positions(std::move(source), data_.schema.classes),
                      data_.targets.data());
  }

  /// A row without a group stands alone.
  Indices groups_of(std::size_t column, std::vector<std::string>& notices) const {
    SourceColumn source = source_.columns[column];
    join_spellings(source, false, notices);
    Indices groups;
    for (std::size_t next = source.labels.size(); const double value : source.values) {
      groups.push_back(std::isnan(value) ? next++ : static_cast<std::size_t>(value));
    }
    return groups;
  }

  /// For an input, whose spellings the user has heard of.
  Indices groups_of(std::size_t column) const {
    std::vector<std::string> told_already;
    return groups_of(column, told_already);
  }

  void add_groups() {
    const auto guessed = roles_.find(Use::guessed_group);
    if (const auto column = guessed ? guessed : roles_.find(Use::group)) {
      data_.groups = guessed ? groups_of(*column) : groups_of(*column, data_.notices);
      data_.notices.push_back(text(
          "Rows with the same ", in_quotes(source_.names[*column]), " stay in one fold (",
          counted(std::ranges::max(data_.groups) + 1, "group"),
          "), so the held-out error is that on new groups. ",
          guessed
              ? "The model stores an offset for each known group, and works without the column too."
              : "The column is not an input."));
    }
    if (const auto column = roles_.entity(); column && roles_.is_input(*column)) {
      data_.groups_unless_series = groups_of(*column);
      data_.notices.push_back(
          text("In this series ", in_quotes(source_.names[*column]),
               " holds categories. For the error on new ones instead, name it with ",
               option_name("group"), '.'));
    }
  }

  void add_new_inputs() {
    const InputColumns columns(source_, roles_, sentinels_, data_);
    add_groups();
    std::vector<Input> inputs;
    Indices on_trial;
    for (std::size_t c = 0; c < source_.columns.size(); ++c) {
      if (roles_.is_input(c)) {
        source_.names.by_name(source_.names[c]);  // throws if a prediction could not find it again
        on_trial.insert(on_trial.end(), roles_.use(c) == Use::text ? 1 : 0, inputs.size());
        inputs.emplace_back(&columns[c], c);
      }
    }
    write(inputs);
    const Indices useless = on_trial.empty() ? Indices{} : useless_texts(view_of(data_), on_trial);
    for (const std::size_t i : useless) {
      const SourceColumn& source = source_.columns[inputs[i].second];
      roles_.leave_out(inputs[i].second,
                       "it looks like a name or free text (most values occur once, such as " +
                           in_quotes(source.labels[0]) + "), and its words do not help",
                       data_.notices);
    }
    for (const std::size_t i : inputs.empty() ? Indices{} : names_of_standards(view_of(data_))) {
      if (roles_.is_input(inputs[i].second) && !roles_.is_chosen(inputs[i].second)) {
        roles_.leave_out(inputs[i].second,
                         "it names the standards of a calibration, and so gives the target away",
                         data_.notices);
      }
    }
    if (std::erase_if(inputs, [&](const Input& input) { return !roles_.is_input(input.second); }) >
        0) {
      write(inputs);
    }
    for (const auto& [column, c] : inputs) {
      if (column->word_inputs > 0) {
        data_.notices.push_back(text(in_quotes(column->name), " is used through ",
                                     counted(column->words.size(), "word"),
                                     ", which the model stores."));
      }
    }
  }

  void add_inputs_of(const Schema& model) {
    std::vector<Input> inputs;
    for (const Column& column : model.inputs) {
      if (column.role == Column::Role::group && !source_.names.has(column.name)) {
        inputs.emplace_back(&column, source_.columns.size());
        source_.columns.push_back({column.name, {}, std::vector(source_.rows(), missing_value)});
        continue;
      }
      const std::size_t c = inputs.emplace_back(&column, source_.names.by_name(column.name)).second;
      if (!column.categories.empty()) {  // whose inputs cannot show a new category
        data_.originals.push_back(source_.columns[c]);
      }
      if (column.role == Column::Role::group && !roles_.find(Use::group) &&
          distinct_values(source_.columns[c].values).size() >= min_named_groups) {
        data_.groups = groups_of(c);
      }
    }
    const auto time = std::ranges::find(model.inputs, Column::Role::time, &Column::role);
    if (roles_.time() &&
        (time == model.inputs.end() || source_.names.by_name(time->name) != roles_.time())) {
      reject("time: the model was not fitted with that column as its time; leave the option out");
    }
    roles_.choose_group(
        std::ranges::any_of(
            model.inputs, [](const Column& column) { return column.role != Column::Role::input; }),
        data_.notices);
    add_groups();
    write(inputs);
  }

  void write(const std::vector<Input>& inputs) {
    if (inputs.empty()) {
      reject_data("no column is left to use as an input; ", option_name("keep"),
                  " uses one that looks like an identifier");
    }
    data_.schema.inputs.clear();
    for (const auto& [column, c] : inputs) {
      data_.schema.inputs.push_back(*column);
    }
    const std::size_t width = input_count(data_.schema.inputs);
    if (width > max_columns) {
      reject_data("with one for each category there are ", width,
                  " inputs, more than the limit of ", max_columns, "; leave columns out with ",
                  option_name("drop"));
    }
    data_.inputs.resize({source_.rows(), width});
    ask_for_large_pages(data_.inputs.data(), data_.inputs.size());
    gaps_.clear();
    std::vector<ColumnInputs> columns;
    for (const auto& [column, c] : inputs) {
      columns.push_back(source_.read(c, *column, input_remedy()));
      const std::size_t gaps = columns.back().missing_rows();
      if (gaps > 0 && column->role != Column::Role::group) {
        gaps_.push_back(in_quotes(column->name) + " (" + counted(gaps, "row") + ')');
      }
    }
    // A column at a time would pass over all of the inputs' memory for each.
    constexpr std::size_t rows_in_cache = 256;
    for (std::size_t top = 0; top < source_.rows(); top += rows_in_cache) {
      const std::size_t end = std::min(top + rows_in_cache, source_.rows());
      for (std::size_t i = 0, first = 0; i < columns.size(); first += inputs[i++].first->inputs()) {
        for (std::size_t r = top; r < end; ++r) {
          columns[i].write(r, data_.inputs.data() + r * width + first);
        }
      }
    }
  }

  void keep_unused_columns() {
    for (std::size_t c = 0; c < source_.names.size(); ++c) {
      if ((roles_.use(c) == Use::left_out || roles_.use(c) == Use::group) &&
          std::ranges::count(data_.originals, source_.names[c], &SourceColumn::name) == 0) {
        data_.originals.push_back(std::move(source_.columns[c]));
      }
    }
  }

  SourceRows source_;
  ColumnRoles roles_;
  Sentinels sentinels_;
  std::vector<std::string> gaps_;  // for a notice
  Dataset data_;
};

/// The rows for testing or refitting a model, if there is one, and otherwise for fitting.
inline Dataset build_dataset(SourceRows source, DatasetOptions options, const Schema* model) {
  if (model == nullptr) {
    return DatasetBuilder(std::move(source), options, nullptr).take();
  }
  // `by_name` throws for an absent column, so that a name such as "2" is never taken as a position.
  Indices targets;
  for (const std::string& name : model->targets) {
    targets.push_back(source.names.by_name(name));
  }
  for (const std::string& name : targets.empty() ? model->targets : options.targets) {
    if (std::ranges::count(targets, source.names.by_name_or_number(name)) == 0) {
      reject("the model predicts ", quoted_list(model->targets), ", not ", in_quotes(name),
             "; leave the target out, or fit a new model");
    }
  }
  options.targets = targets.empty() ? options.targets : model->targets;
  options.classify = !model->classes.empty();
  const Dataset data = DatasetBuilder(std::move(source), options, model).take();
  return conform(data, *model);
}

}  // namespace bpnn::detail
