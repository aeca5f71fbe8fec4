#include "selection.hpp"

#include <iostream>
#include <set>

namespace example {
namespace {

constexpr std::size_t max_categories = 30;

std::size_t resolve(const bpnn::Table& table, const std::string& given) {
  const bool is_number = !given.empty() && given.size() < 9 &&
                         given.find_first_not_of("0123456789") == std::string::npos;
  if (!is_number || std::ranges::count(table.names(), given) > 0) {
    return column_named(table, given);
  }
  const std::size_t number = std::stoul(given);
  if (number < 1 || number > table.columns()) {
    throw std::invalid_argument("there is no column " + given + "; they run from 1 to " +
                                std::to_string(table.columns()));
  }
  return number - 1;
}

std::vector<std::size_t> resolve(const bpnn::Table& table, const std::vector<std::string>& given) {
  std::vector<std::size_t> columns;
  for (const std::string& one : given) {
    if (const std::size_t column = resolve(table, one); std::ranges::count(columns, column) == 0) {
      columns.push_back(column);
    }
  }
  return columns;
}

/// In lower case, and without a full stop.
std::string plain_form(std::string text) {
  std::ranges::transform(text, text.begin(),
                         [](char c) { return std::tolower(c, std::locale::classic()); });
  return text.substr(0, text.find_last_not_of('.') + 1);
}

/// "Oak" and "oak" may be a slip, but "M" and "m" may not, so only the user can join them.
void report_spellings(const std::string& column, const std::set<std::string>& values) {
  std::map<std::string, std::string> seen;
  for (const std::string& value : values) {
    if (const auto [earlier, is_new] = seen.emplace(plain_form(value), value); !is_new) {
      std::cerr << '"' << column << "\" has both \"" << earlier->second << "\" and \"" << value
                << "\", which count as different; respell one if they are the same\n";
    }
  }
}

/// Whole numbers that count the rows. Under a name like "id" they may also skip, or be shuffled.
bool is_row_number(const bpnn::Table& table, std::size_t column) {
  const std::string name = plain_form(table.names()[column]);
  const std::set<std::string> usual{"id", "index", "row", "#", "no", "unnamed: 0"};
  const bool named = usual.contains(name) || name.ends_with("_id") || name.ends_with(" id") ||
                     (name.empty() && table.has_header());
  const double first = table.number(0, column);
  bool counts = first == 0 || first == 1;
  std::vector<double> values;
  for (std::size_t r = 0; r < table.rows(); ++r) {
    const double value = values.emplace_back(table.number(r, column));
    if (value != std::round(value)) {
      return false;
    }
    counts = counts && value == first + static_cast<double>(r);
  }
  std::ranges::sort(values);
  return counts || (named && std::ranges::adjacent_find(values) == values.end());
}

/// Sets the input's categories, if it has any. Returns why it is no use, if so.
std::string examine(const bpnn::Table& table, Source& source) {
  const bool numeric = table.is_numeric(source.column);
  std::set<std::string> distinct;
  std::size_t filled = 0;
  for (std::size_t r = 0; r < table.rows(); ++r) {
    std::string text = table.text(r, source.column);
    filled += text.empty() ? 0 : 1;
    if (!numeric && !text.empty() && distinct.size() <= bpnn::max_columns) {
      distinct.insert(std::move(text));
    }
  }
  source.input.categories.assign(distinct.begin(), distinct.end());
  if (2 * filled < table.rows()) {
    return "most of its values are missing";
  }
  if (numeric) {
    return is_row_number(table, source.column) ? "it looks like a row number" : "";
  }
  if (distinct.size() > max_categories || 2 * distinct.size() > std::max<std::size_t>(filled, 6)) {
    return "it looks like a name (text with many values, such as \"" + *distinct.begin() + "\")";
  }
  return "";
}

std::vector<Source> choose_inputs(const bpnn::Table& table, const ColumnChoices& choices,
                                  const std::vector<std::size_t>& targets) {
  const auto dropped = resolve(table, choices.dropped);
  const auto kept = resolve(table, choices.kept);
  std::vector<Source> sources;
  for (std::size_t c = 0; c < table.columns(); ++c) {
    if (std::ranges::count(targets, c) + std::ranges::count(dropped, c) > 0) {
      continue;
    }
    Source source{{name_of(table, c)}, c};
    const std::string objection = examine(table, source);
    if (objection.empty() || std::ranges::count(kept, c) > 0) {
      column_named(table, source.input.name);  // throws if the name would not find it again
      report_spellings(source.input.name,
                       {source.input.categories.begin(), source.input.categories.end()});
      sources.push_back(source);
    } else {
      std::cerr << "left out \"" << source.input.name << "\": " << objection
                << "; --keep uses it anyway\n";
    }
  }
  if (sources.empty()) {
    throw std::invalid_argument("no column is left to use as an input");
  }
  return sources;
}

/// Numbers with units, like "12 kg", must not become classes unnoticed.
void check_labels(const Selection& selection) {
  const std::set<std::string> classes(selection.labels.begin(), selection.labels.end());
  report_spellings(selection.names.targets[0], classes);
  if (classes.size() > 10 && 2 * classes.size() > selection.rows()) {
    throw std::invalid_argument("the target is neither numbers nor a few classes: it has " +
                                std::to_string(classes.size()) + " different values, such as \"" +
                                *classes.begin() + '"');
  }
}

}  // namespace

Selection select(const bpnn::Table& table, const ColumnChoices& choices) {
  const auto targets = resolve(table, choices.targets);
  if (targets.empty()) {
    throw std::invalid_argument("say which column to predict, with --target NAME or NUMBER");
  }
  const bool classify = choices.classify || std::ranges::any_of(targets, [&](std::size_t column) {
                          return !table.is_numeric(column);
                        });
  if (classify && targets.size() > 1) {
    throw std::invalid_argument("a text target must be the only target");
  }
  const std::vector<Source> sources = choose_inputs(table, choices, targets);

  Selection selection;
  for (const Source& source : sources) {
    selection.names.inputs.push_back(source.input);
  }
  for (const std::size_t column : targets) {
    selection.names.targets.push_back(name_of(table, column));
  }
  RowMessages messages;
  for (std::size_t r = 0; r < table.rows(); ++r) {
    const auto absent =
        std::ranges::find_if(targets, [&](std::size_t c) { return table.text(r, c).empty(); });
    const std::string problem = absent != targets.end()
                                    ? '"' + name_of(table, *absent) + "\" is missing"
                                    : encode_row(table, r, sources, selection.inputs);
    if (!problem.empty()) {
      messages.add(table.line(r), problem);
      continue;
    }
    selection.lines.push_back(table.line(r));
    for (const std::size_t column : targets) {
      if (classify) {
        selection.labels.push_back(table.text(r, column));
      } else {
        selection.targets.push_back(table.number(r, column));
      }
    }
  }
  messages.finish("left out for missing values");
  if (selection.rows() == 0) {
    throw std::invalid_argument("every row has a missing value");
  }
  check_labels(selection);
  return selection;
}

}  // namespace example
