#pragma once

#include <bpnn/data/columns/identifiers.hpp>
#include <bpnn/data/columns/source_rows.hpp>
#include <bpnn/data/columns/types.hpp>

// Decides what each column of a table is for.
namespace bpnn::detail {

/// Cross-validation by group needs about this many groups, and fewer values serve as categories.
inline constexpr std::size_t min_named_groups = 10;
/// Without a telling name it takes more, since a few materials or sites fix their properties too.
inline constexpr std::size_t min_unnamed_groups = 20;
/// The other inputs that such a column must fix. One may be just its code or translation.
inline constexpr std::size_t min_fixed_inputs = 2;

enum class Use {
  undecided,
  input,
  text,  // an input if its words help
  target,
  group,
  guessed_group,  // which is an input too
  weight,
  dropped,   // by the user
  left_out,  // by the rules here
};

/// The use and the type of each column. The options settle some, and the rows that will be fitted
/// the rest.
class ColumnRoles {
 public:
  /// Removes the marks of gaps from the columns. With a `model`, it is that model's inputs and
  /// targets that are used.
  ColumnRoles(SourceRows& source, const DatasetOptions& options, const Schema* model)
      : source_(source),
        uses_(source.columns.size()),
        types_(source.columns.size(), ValueType::labels),
        are_codes_(source.columns.size()),
        takes_inputs_(model == nullptr || model->inputs.empty()),
        classify_(options.classify) {
    follow(options);
    given_ = uses_;
    std::vector<char> is_ready(uses_.size());
    for (std::size_t i = 0; !takes_inputs_ && i < model->inputs.size(); ++i) {
      const Column& column = model->inputs[i];
      if (column.role != Column::Role::group || source.names.has(column.name)) {
        const std::size_t c = source.names.by_name(column.name);
        is_ready[c] = 1;
        if (column.role != Column::Role::group || uses_[c] != Use::group) {
          choose_input(c);
        }
      }
    }
    for (std::size_t c = 0; c < uses_.size(); ++c) {
      if (uses_[c] == Use::dropped) {
        source.columns[c].labels = {};
        source.columns[c].values = {};
      } else if (is_ready[c] == 0) {
        settle_type(c, model != nullptr);
      }
      // Rows that are left out later would leave holes in a counter.
      is_row_number_.push_back(!source.names.is_named(c) && is_counter(source.columns[c]));
    }
    if (classify_ && targets_.size() > 1) {
      reject("a target of classes must be the only target; fit one model for each");
    }
  }

  /// Settles which of the undecided columns are of any use.
  void choose_inputs(std::vector<std::string>& notices) {
    for (std::size_t c = 0; c < uses_.size(); ++c) {
      if (uses_[c] == Use::undecided) {
        uses_[c] = takes_inputs_ ? Use::input : Use::left_out;
        if (const std::string reason = examine(c); !reason.empty()) {
          leave_out(c, reason, notices);
        }
      }
    }
  }

  /// Prefers an identifier, and then the largest groups, since they contain any that are nested. In
  /// a series there is no group, and identifiers are categories.
  void choose_group(bool is_series, std::vector<std::string>& notices) {
    std::ranges::stable_sort(repeating_, {}, [](const Repeating& candidate) {
      return std::pair(!candidate.named, candidate.values);
    });
    for (const auto& [c, values, named] : repeating_) {
      const SourceColumn labelled = with_labels(source_.columns[c]);
      const auto guessed = find(Use::guessed_group);
      if (named &&
          (find(Use::group) || (guessed && fixes_column(labelled, source_.columns[*guessed])))) {
        leave_out(c, "it looks like an identifier", notices);
      } else if (named) {
        types_[c] = ValueType::labels;
      }
      if (guessed || entity_ || find(Use::group)) {
        continue;
      }
      const auto fixed = named ? std::vector<std::string>() : fixed_inputs(c);
      if (!named && fixed.size() < min_fixed_inputs) {
        continue;
      }
      if (is_series) {
        entity_ = c;
        continue;
      }
      uses_[c] = takes_inputs_ ? Use::guessed_group : Use::group;
      notices.push_back(text(
          "Took ", in_quotes(source_.names[c]), " as the group, since its values repeat and it ",
          named ? "is named like an identifier" : "fixes " + quoted_list(fixed, 4), ". ",
          option_name("categorical"), " makes it an ordinary input instead."));
    }
  }

  /// The column that would be the group, if the rows were no series.
  std::optional<std::size_t> entity() const { return entity_; }

  void leave_out(std::size_t c, const std::string& reason, std::vector<std::string>& notices) {
    uses_[c] = Use::left_out;
    if (takes_inputs_) {
      notices.push_back("Left out " + in_quotes(source_.names[c]) + ": " + reason + ". " +
                        option_name("keep") + " uses it anyway.");
    }
  }

  Use use(std::size_t column) const { return uses_[column]; }
  ValueType type(std::size_t column) const { return types_[column]; }
  /// Whether the user said that it holds categories.
  bool are_codes(std::size_t column) const { return are_codes_[column] != 0; }
  /// Whether an option settled its use.
  bool is_chosen(std::size_t column) const { return given_[column] != Use::undecided; }
  bool classify() const { return classify_; }
  /// In the order of the options.
  const std::vector<std::size_t>& targets() const { return targets_; }
  /// The column that the user named as the time.
  std::optional<std::size_t> time() const { return time_; }

  bool is_input(std::size_t column) const {
    return uses_[column] == Use::input || uses_[column] == Use::text ||
           uses_[column] == Use::guessed_group;
  }

  /// The column that is the group or the weight.
  std::optional<std::size_t> find(Use use) const {
    const auto found = std::ranges::find(uses_, use);
    return found == uses_.end() ? std::nullopt : std::optional<std::size_t>(found - uses_.begin());
  }

  /// Most labels are then seen once, which teaches nothing. A few in a sparse column still do.
  static bool is_free_text(const SourceColumn& source) {
    const std::size_t values = source.labels.size();
    return 2 * values > filled_rows(source.values) &&
           (values > 10 || 2 * values > std::max<std::size_t>(source.values.size(), 6));
  }

 private:
  /// A column with many values that repeat, which may be the group.
  struct Repeating {
    std::size_t column;
    std::size_t values;
    bool named;  // like an identifier
  };

  void follow(const DatasetOptions& options) {
    const ColumnNames& names = source_.names;
    for (const std::string& name : options.targets) {
      const std::size_t c = names.by_name_or_number(name);
      if (std::exchange(uses_[c], Use::target) != Use::target) {
        targets_.push_back(c);
      }
    }
    for (const auto& [name, use] :
         {std::pair(options.group, Use::group), std::pair(options.weight, Use::weight),
          std::pair(options.time, Use::input)}) {
      if (!name.empty() &&
          std::exchange(uses_[names.by_name_or_number(name)], use) != Use::undecided) {
        reject(in_quotes(name), " can be only one of a target, the group, the weight and the time");
      }
    }
    if (!options.time.empty()) {
      time_ = names.by_name_or_number(options.time);
    }
    if (time_ && find(Use::group)) {
      reject(
          "time: expected no group, since a series is held out in blocks of its own; leave out "
          "one of the two");
    }
    for (const std::string& name : options.drop) {
      Use& use = uses_[names.by_name_or_number(name)];
      use = use == Use::undecided ? Use::dropped : use;
    }
    for (const std::string& name : options.categorical) {
      const std::size_t c = names.by_name_or_number(name);
      classify_ = classify_ || uses_[c] == Use::target;
      are_codes_[c] = 1;
      choose_input(c);
    }
    for (const std::string& name : options.keep) {
      choose_input(names.by_name_or_number(name));
    }
    if (targets_.empty()) {
      reject("say which column to predict, with --target NAME (.targets in C++)");
    }
  }

  void choose_input(std::size_t c) {
    if (uses_[c] == Use::group || uses_[c] == Use::weight) {
      reject(in_quotes(source_.names[c]),
             " is the group or the weight, so it cannot be an input too");
    }
    if (uses_[c] == Use::dropped && !takes_inputs_) {
      reject("the model needs ", in_quotes(source_.names[c]), ", so it cannot be dropped");
    }
    uses_[c] = uses_[c] == Use::undecided ? Use::input : uses_[c];
  }

  void settle_type(std::size_t c, bool has_model) {
    SourceColumn& column = source_.columns[c];
    remove_declared_gaps(column);
    if (uses_[c] == Use::target) {
      classify_ = classify_ || (!has_model && target_type(column) == ValueType::labels);
      types_[c] = classify_ ? ValueType::labels : ValueType::numbers;
    } else if (uses_[c] == Use::weight) {
      types_[c] = ValueType::numbers;
    } else if (uses_[c] != Use::group && !are_codes(c)) {
      types_[c] = input_type(column);
    }
    remove_gap_marks(column, types_[c]);
  }

  /// Returns why the column is of no use, if so.
  std::string examine(std::size_t c) {
    const SourceColumn& column = source_.columns[c];
    const bool numeric = types_[c] == ValueType::numbers;
    if (filled_rows(column.values) == 0) {
      return "it is empty";
    }
    if (!numeric && types_[c] != ValueType::labels) {
      return "";
    }
    if (numeric && !source_.names.is_named(c)) {
      // pandas and R write their row labels first, under an empty name.
      const bool labels_rows = c == 0 && source_.names.has_header() && holds_whole_numbers(column);
      return labels_rows || is_row_number_[c] ? "it looks like a row number" : "";
    }
    const Naming naming = naming_of(column.name);
    if (numeric && naming == Naming::repeat && holds_whole_numbers(column)) {
      return "it numbers the repeats of a measurement";
    }
    if (numeric && (naming == Naming::ordinary || !holds_whole_numbers(column))) {
      return "";
    }
    const std::size_t values = distinct_values(column.values).size();
    if (values == filled_rows(column.values) && naming != Naming::ordinary) {
      return numeric ? "it looks like a row number" : "it looks like an identifier";
    }
    if (naming == Naming::identifier && values >= min_named_groups) {
      repeating_.push_back({c, values, true});
    } else if (!numeric && is_free_text(column)) {
      uses_[c] = takes_inputs_ ? Use::text : Use::left_out;
    } else if (!numeric && values >= min_unnamed_groups) {
      repeating_.push_back({c, values, false});
    }
    return "";
  }

  /// The inputs that have one value for each value of the column.
  std::vector<std::string> fixed_inputs(std::size_t column) const {
    std::vector<std::string> names;
    for (std::size_t c = 0; c < uses_.size(); ++c) {
      if (c != column && uses_[c] == Use::input &&
          fixes_column(source_.columns[column], source_.columns[c])) {
        names.push_back(source_.names[c]);
      }
    }
    return names;
  }

  SourceRows& source_;
  std::vector<Use> uses_;
  std::vector<Use> given_;  // by the options
  std::vector<ValueType> types_;
  std::vector<char> are_codes_;
  std::vector<bool> is_row_number_;
  std::vector<std::size_t> targets_;
  std::optional<std::size_t> time_;
  std::optional<std::size_t> entity_;
  std::vector<Repeating> repeating_;
  bool takes_inputs_;
  bool classify_;
};

}  // namespace bpnn::detail
