#pragma once

#include <bpnn/io/csv/dataset_options.hpp>
#include <bpnn/io/csv/identifiers.hpp>

// Decides what each column of a table is for.
namespace bpnn::detail {

/// Cross-validation by group needs about this many groups, and fewer values serve as categories.
inline constexpr std::size_t min_named_groups = 10;
/// Without a telling name it takes more, since a few materials or sites fix their properties too.
inline constexpr std::size_t min_unnamed_groups = 20;
/// The other inputs that such a column must fix. One may be just its code or translation.
inline constexpr std::size_t min_fixed_inputs = 2;

enum class Role {
  undecided,
  numbers,     // an input
  categories,  // an input
  target,
  group,
  weight,
  dropped,   // by the user
  left_out,  // by the rules here
};

/// The role of each column. The options settle some, and `decide` the rest.
class ColumnRoles {
 public:
  ColumnRoles(const Table& table, const DatasetOptions& options)
      : table_(table), roles_(table.columns()), classify_(options.classify) {
    const ColumnFinder finder(table);
    for (const std::string& name : options.targets) {
      const std::size_t c = finder.by_name_or_number(name);
      if (std::exchange(roles_[c], Role::target) != Role::target) {
        targets_.push_back(c);
        classify_ = classify_ || !table.is_numeric(c);
      }
    }
    for (const auto& [name, role] :
         {std::pair(options.group, Role::group), std::pair(options.weight, Role::weight)}) {
      if (!name.empty() &&
          std::exchange(roles_[finder.by_name_or_number(name)], role) != Role::undecided) {
        reject(in_quotes(name), " can be only one of a target, the group and the weight");
      }
    }
    for (const std::string& name : options.drop) {
      Role& role = roles_[finder.by_name_or_number(name)];
      role = role == Role::undecided ? Role::dropped : role;
    }
    for (const std::string& name : options.categorical) {
      const std::size_t c = finder.by_name_or_number(name);
      classify_ = classify_ || roles_[c] == Role::target;
      choose_input(c, Role::categories);
    }
    for (const std::string& name : options.keep) {
      const std::size_t c = finder.by_name_or_number(name);
      choose_input(c, table.is_numeric(c) ? Role::numbers : Role::categories);
    }
    if (targets_.empty()) {
      reject("say which column to predict, with --target NAME (.targets in C++)");
    }
    if (classify_ && targets_.size() > 1) {
      reject("a target of classes must be the only target; fit one model for each");
    }
  }

  /// Settles the undecided columns from the rows that will be fitted.
  void decide(const TableRows& rows, std::vector<std::string>& notices) {
    const std::vector<Role> chosen = roles_;
    std::vector<Repeating> repeating;
    for (std::size_t c = 0; c < roles_.size(); ++c) {
      if (roles_[c] == Role::undecided) {
        const bool numeric = table_.is_numeric(c);
        roles_[c] = numeric ? Role::numbers : Role::categories;
        if (const std::string reason = examine(c, numeric, rows, repeating); !reason.empty()) {
          leave_out(c, reason, notices);
        }
      }
    }
    choose_group(std::move(repeating), rows, notices);
    for (std::size_t c = 0; c < roles_.size() && !takes_inputs_; ++c) {
      if (chosen[c] == Role::undecided && roles_[c] != Role::group) {
        roles_[c] = Role::dropped;
      }
    }
  }

  /// Makes `decide` look only for the group, since the inputs are all chosen.
  void close_inputs() { takes_inputs_ = false; }

  Role operator[](std::size_t column) const { return roles_[column]; }
  bool is_input(std::size_t column) const {
    return roles_[column] == Role::numbers || roles_[column] == Role::categories;
  }
  /// The column that is the group or the weight.
  std::optional<std::size_t> find(Role role) const {
    const auto found = std::ranges::find(roles_, role);
    return found == roles_.end() ? std::nullopt
                                 : std::optional<std::size_t>(found - roles_.begin());
  }
  /// In the order of the options.
  const std::vector<std::size_t>& targets() const { return targets_; }
  bool classify() const { return classify_; }

 private:
  /// A column with many values that repeat, which may be the group.
  struct Repeating {
    std::size_t column;
    std::size_t values;
    bool named;  // like an identifier
  };

  void choose_input(std::size_t c, Role role) {
    if (roles_[c] == Role::group || roles_[c] == Role::weight) {
      reject(in_quotes(column_name(table_, c)),
             " is the group or the weight, so it cannot be an input too");
    }
    roles_[c] = roles_[c] == Role::undecided ? role : roles_[c];
  }

  void leave_out(std::size_t c, const std::string& reason, std::vector<std::string>& notices) {
    roles_[c] = Role::left_out;
    if (takes_inputs_) {
      notices.push_back("Left out " + in_quotes(column_name(table_, c)) + ": " + reason + ". " +
                        option_name("keep") + " uses it anyway.");
    }
  }

  /// Returns why the column is of no use, if so.
  std::string examine(std::size_t c, bool numeric, const TableRows& rows,
                      std::vector<Repeating>& repeating) const {
    if (std::ranges::all_of(rows, [&](std::size_t row) { return table_.text(row, c).empty(); })) {
      return "it is empty";
    }
    const std::string& name = table_.names()[c];
    const Naming naming = naming_of(name);
    if (numeric && name.empty()) {
      // pandas and R write their row labels first, under an empty name.
      const bool labels_rows =
          c == 0 && table_.has_header() && holds_whole_numbers(table_, c, rows);
      return labels_rows || is_counter(table_, c) ? "it looks like a row number" : "";
    }
    if (numeric && (naming == Naming::ordinary || !holds_whole_numbers(table_, c, rows))) {
      return "";
    }
    const SourceColumn source = read_labels(table_, c, rows, numeric);
    const std::size_t values = source.labels.size();
    const std::size_t filled = filled_rows(source);
    if (values == filled && naming != Naming::ordinary) {
      return numeric ? "it looks like a row number" : "it looks like an identifier";
    }
    if (naming == Naming::identifier && values >= min_named_groups) {
      repeating.push_back({c, values, true});
    } else if (!numeric) {
      // Most values are then seen once, which teaches nothing. A few in a sparse column still do.
      if (2 * values > filled &&
          (values > 10 || 2 * values > std::max<std::size_t>(rows.size(), 6))) {
        return "it looks like a name or free text (most values occur once, such as " +
               in_quotes(source.labels[0]) + ')';
      }
      if (values >= min_unnamed_groups) {
        repeating.push_back({c, values, false});
      }
    }
    return "";
  }

  /// The inputs that have one value for each value of the column.
  std::vector<std::string> fixed_inputs(std::size_t column, const TableRows& rows) const {
    const SourceColumn source = read_labels(table_, column, rows, false);
    std::vector<std::string> names;
    for (std::size_t c = 0; c < roles_.size(); ++c) {
      if (c != column && is_input(c) && fixes_column(source, table_, c, rows)) {
        names.push_back(column_name(table_, c));
      }
    }
    return names;
  }

  /// Prefers an identifier, and then the largest groups, since they contain any that are nested.
  void choose_group(std::vector<Repeating> repeating, const TableRows& rows,
                    std::vector<std::string>& notices) {
    std::ranges::stable_sort(repeating, {}, [](const Repeating& candidate) {
      return std::pair(!candidate.named, candidate.values);
    });
    for (const auto& [c, values, named] : repeating) {
      if (find(Role::group)) {
        if (named) {
          leave_out(c, "it looks like an identifier", notices);
        }
        continue;
      }
      const auto fixed = named ? std::vector<std::string>() : fixed_inputs(c, rows);
      if (named || fixed.size() >= min_fixed_inputs) {
        roles_[c] = Role::group;
        notices.push_back(
            text("Took ", in_quotes(column_name(table_, c)),
                 " as the group, since its values repeat and it ",
                 named ? "is named like an identifier" : "fixes " + quoted_list(fixed, 4), ". ",
                 option_name("categorical"), " makes it an input instead."));
      }
    }
  }

  const Table& table_;
  std::vector<Role> roles_;
  std::vector<std::size_t> targets_;
  bool classify_;
  bool takes_inputs_ = true;
};

}  // namespace bpnn::detail
