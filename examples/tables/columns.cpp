#include "columns.hpp"

#include <iostream>

namespace example {
namespace {

template <class Value>
std::optional<Value> choice(const std::string& option, const std::string& given,
                            const std::map<std::string, Value>& allowed) {
  if (given.empty()) {
    return std::nullopt;
  }
  if (!allowed.contains(given)) {
    throw std::invalid_argument(option + " cannot be " + given + "; see --help");
  }
  return allowed.at(given);
}

}  // namespace

void TableArguments::add_to(std::vector<Option>& options) {
  options.insert(options.end(), {{"--skip-lines", &skip_lines_, "Lines to ignore at the top"},
                                 {"--separator", &separator_,
                                  "comma, semicolon, tab, space or bar (default: work it out)"},
                                 {"--decimal", &decimal_, "point or comma (default: work it out)"},
                                 {"--header", &header_, "yes or no (default: work it out)"}});
}

bpnn::Table TableArguments::read(const std::string& path) const {
  bpnn::Table table = bpnn::read_table(
      path, {skip_lines_,
             choice<char>(
                 "--separator", separator_,
                 {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"space", ' '}, {"bar", '|'}}),
             choice<char>("--decimal", decimal_, {{"point", '.'}, {"comma", ','}}),
             choice<bool>("--header", header_, {{"yes", true}, {"no", false}})});
  for (const std::string& note : table.notes()) {
    std::cerr << note << '\n';
  }
  return table;
}

std::string name_of(const bpnn::Table& table, std::size_t column) {
  const std::string& name = table.names()[column];
  return name.empty() ? "column " + std::to_string(column + 1) : name;
}

std::size_t column_named(const bpnn::Table& table, const std::string& name) {
  for (std::size_t c = 0; c < table.columns(); ++c) {
    if (table.names()[c].empty() && name_of(table, c) == name) {
      return c;
    }
  }
  return table.find(name);
}

std::string encode_row(const bpnn::Table& table, std::size_t row,
                       const std::vector<Source>& sources, std::vector<double>& values) {
  const std::size_t before = values.size();
  std::string problem;
  for (const auto& [input, column] : sources) {
    bool missing = false;
    if (input.categories.empty()) {
      missing = std::isnan(values.emplace_back(table.number(row, column)));
    } else {
      const std::string text = table.text(row, column);
      missing = text.empty();
      for (const std::string& category : input.categories) {
        values.push_back(text == category ? 1 : 0);
      }
      if (!missing && std::ranges::count(input.categories, text) == 0) {
        problem = '"' + input.name + "\" has the unseen category \"" + text + '"';
      }
    }
    if (missing) {
      problem = '"' + input.name + "\" is missing";
    }
  }
  if (!problem.empty()) {
    values.resize(before);
  }
  return problem;
}

void RowMessages::add(std::size_t line, const std::string& message) {
  if (++count_ <= shown) {
    std::cerr << "line " << line << ": " << message << '\n';
  }
}

void RowMessages::finish(const std::string& what) const {
  if (count_ > 0) {
    std::cerr << "rows " << what << ": " << count_
              << (count_ > shown ? " (only the first are listed)\n" : "\n");
  }
}

}  // namespace example
