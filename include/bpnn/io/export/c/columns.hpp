#pragma once

#include <bpnn/data/schema.hpp>
#include <bpnn/io/export/c/code.hpp>
#include <bpnn/io/export/c/runtime_columns.hpp>
#include <bpnn/io/export/input_names.hpp>
#include <iomanip>

// The parts of a C header that help to fill its inputs.
namespace bpnn::detail {

inline bool has_dates(const Names& names) {
  return std::ranges::count(names.inputs, Column::Kind::date, &Column::kind) > 0;
}

inline bool has_positions(const Names& names) {
  return std::ranges::any_of(names.inputs, &Column::has_positions);
}

/// The comment at the top. `missing` is how C writes a gap.
inline void add_input_list(const Names& names, const char* missing, CCode& code) {
  if (names.inputs.empty()) {
    return;
  }
  code.add(
      "/* The inputs, in order. \"column=category\" is 1 for that category, and otherwise 0.\n");
  if (has_dates(names)) {
    code.add("   $_set_time fills all the inputs of a date or time.\n");
  }
  if (has_positions(names)) {
    code.add(
        "   $_position gives a category's position. The inputs for words take those of the text's\n"
        "   different words that it knows, in order, and then ",
        missing,
        ". A word is a run of\n"
        "   letters and digits, in lower case.\n");
  }
  for (std::size_t first = 0; const Column& column : names.inputs) {
    for (std::size_t w = 0; w < column.word_numbers.size(); ++w) {
      code.add("   Where x[", first + 1 + w, "] is 1, x[", first, "] is ", std::setprecision(15),
               column.word_numbers[w], ".\n");
    }
    for (std::size_t m = 0; m < column.missing.size() && column.is_number(); ++m) {
      code.add("   Pass ", missing, " in x[", first, "] for ");
      code.add_string(column.missing[m]);
      code.add(".\n");
    }
    first += column.inputs();
  }
  for (std::size_t i = 0; const std::string& name : exported_input_names(names)) {
    code.add("     x[", i++, "] ");
    code.add_string(name);
    code.add('\n');
  }
  code.add("*/\n\n");
}

/// It needs `@set_cycle`. `days(input, origin)` gives the C expression for a date's first input.
template <class Days>
void add_time_functions(const Names& names, Days days, CCode& code) {
  code.add(c_runtime::time,
           "\n/* Fills the inputs of the date that begin at x[input]. `seconds` come from $_time "
           "or, for a\n"
           "   time of day, count from midnight. Returns 0 if no date begins there. */\n"
           "static inline int $_set_time($_real* x, int input, int64_t seconds) {\n");
  const auto whole = [](double value) { return std::llround(std::clamp(value, -1e18, 1e18)); };
  for (std::size_t first = 0; const Column& column : names.inputs) {
    if (const Calendar& calendar = column.calendar; column.kind == Column::Kind::date) {
      code.add(
          "  if (input == ", first, ") {",
          calendar.zone ? text(" /* on a clock ", *calendar.zone, " minutes ahead of UTC */") : "",
          "\n    x[input] = ", days(first, whole(calendar.origin)), ";\n");
      for (std::size_t i = 0; i < calendar.cycles.size(); ++i) {
        code.add("    @set_cycle(x + ", first + 1 + 3 * i, ", seconds, ", whole(calendar.cycles[i]),
                 "LL);\n");
      }
      for (const double placeholder : calendar.placeholders) {
        code.add("    if (seconds == ", whole(placeholder),
                 "LL) /* which means a gap */\n      for (int i = 0; i < ", calendar.inputs(),
                 "; ++i) @set_missing(x + input + i);\n");
      }
      code.add("    return 1;\n  }\n");
    }
    first += column.inputs();
  }
  code.add("  return 0;\n}\n");
}

inline void add_position_function(const Names& names, CCode& code) {
  code.add(
      c_runtime::find,
      "\n/* The value of x[input] for a category or word that is spelled just so, or a gap. */\n"
      "static inline $_real $_position(int input, const char* name) {\n");
  const auto add_list = [&](std::size_t first, std::size_t count,
                            const std::vector<std::string>& labels) {
    code.add("  if (input >= ", first, " && input < ", first + count,
             ") {\n    static const char* const names[] = {\n");
    for (const std::string& label : labels) {
      code.content += "        " + c_string(label) + ",\n";
    }
    code.add("        NULL};\n    return @find(name, names);\n  }\n");
  };
  for (std::size_t first = 0; const Column& column : names.inputs) {
    if (column.has_positions()) {
      add_list(first, 1, column.categories);
    }
    if (column.word_inputs > 0) {
      add_list(first + 1, column.word_inputs, column.words);
    }
    first += column.inputs();
  }
  code.add("  return @gap();\n}\n");
}

}  // namespace bpnn::detail
