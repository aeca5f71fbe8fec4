#pragma once

#include <bpnn/io/table.hpp>
#include <map>

#include "../support/command_line.hpp"
#include "inputs.hpp"

namespace example {

/// The options of `fit_table` and `predict_table` that settle how an ambiguous table is read.
class TableArguments {
 public:
  void add_to(std::vector<Option>& list) {
    list.insert(
        list.end(),
        {{"--skip-lines", &skip_lines_, "The number of lines to ignore at the top of the table"},
         {"--separator", &separator_, "comma, semicolon, tab, space or bar (default: detect it)"},
         {"--decimal", &decimal_, "The decimal mark: point or comma (default: detect it)"},
         {"--header", &header_,
          "Whether the first row names the columns: yes or no (default: detect it)"},
         {"--encoding", &encoding_,
          "The file's encoding, such as windows-1252 or utf-16 (default: UTF-8)"},
         {"--missing", &missing_,
          "A value that marks a gap, such as -200. Among text, NA is then a label"},
         {"--date-order", &date_order_,
          "day-first, month-first or year-first, for dates that do not show it"}});
  }

  bpnn::Table read(const std::string& path) const { return example::read_table(path, options()); }

  bpnn::TableOptions options() const {
    return {skip_lines_,
            choice<char>(
                "--separator", separator_,
                {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"space", ' '}, {"bar", '|'}}),
            choice<char>("--decimal", decimal_, {{"point", '.'}, {"comma", ','}}),
            choice<bool>("--header", header_, {{"yes", true}, {"no", false}}),
            encoding_,
            missing_,
            choice<bpnn::DateOrder>("--date-order", date_order_,
                                    {{"day-first", bpnn::DateOrder::day_first},
                                     {"month-first", bpnn::DateOrder::month_first},
                                     {"year-first", bpnn::DateOrder::year_first}})
                .value_or(bpnn::DateOrder::unknown)};
  }

 private:
  template <class Value>
  static std::optional<Value> choice(const std::string& option, const std::string& given,
                                     const std::map<std::string, Value>& allowed) {
    if (given.empty()) {
      return std::nullopt;
    }
    if (!allowed.contains(given)) {
      throw std::invalid_argument(option + " cannot be " + given + "; see --help");
    }
    return allowed.at(given);
  }

  std::size_t skip_lines_ = 0;
  std::string separator_;
  std::string decimal_;
  std::string header_;
  std::string encoding_;
  std::vector<std::string> missing_;
  std::string date_order_;
};

}  // namespace example
