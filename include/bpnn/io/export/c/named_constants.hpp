#pragma once

#include <bpnn/io/export/c/code.hpp>
#include <bpnn/io/export/input_names.hpp>
#include <iomanip>
#include <map>
#include <utility>

// The constants by which a C program names inputs, positions and classes.
namespace bpnn::detail {

/// Letters and digits stay, bytes outside ASCII are written in hexadecimal, and each run of other
/// characters becomes one underscore.
inline std::string c_identifier(std::string_view label) {
  std::string word;
  for (const char c : label) {
    if (const unsigned byte = static_cast<unsigned char>(c); byte > 127) {
      word += text('x', std::setbase(16), byte);
    } else if (c != '_' && is_identifier_character(c)) {
      word += c;
    } else if (!word.empty() && word.back() != '_') {
      word += '_';
    }
  }
  return word.ends_with('_') ? word.substr(0, word.size() - 1) : word;
}

struct NamedConstant {
  std::string label;
  std::size_t value;
};

/// Labels that would get the same name all get their place in the list too, so that none can be
/// taken for another.
inline void add_constants(const char* kind, const std::vector<NamedConstant>& constants,
                          CCode& code) {
  std::vector<std::string> names;
  names.reserve(constants.size());
  for (const NamedConstant& constant : constants) {
    names.push_back(c_identifier(kind + (' ' + constant.label)));
  }
  for (bool clashes = true; std::exchange(clashes, false);) {
    std::map<std::string, std::size_t> uses;
    for (const std::string& name : names) {
      ++uses[name];
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (uses[names[i]] > 1) {
        names[i] += text('_', i);
        clashes = true;
      }
    }
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    code.add(i == 0 ? "\n" : "", "#define $_", names[i], ' ', constants[i].value, " /* ");
    code.add_string(constants[i].label);
    code.add(" */\n");
  }
}

inline void add_named_constants(const Schema& schema, CCode& code) {
  const auto number = [](const std::vector<std::string>& labels, const std::string& prefix,
                         std::vector<NamedConstant>& constants) {
    for (std::size_t i = 0; i < labels.size(); ++i) {
      constants.push_back({prefix + labels[i], i});
    }
  };
  std::vector<NamedConstant> inputs;
  std::vector<NamedConstant> positions;
  std::vector<NamedConstant> classes;
  number(exported_input_names(schema), "", inputs);
  for (const Column& column : schema.inputs) {
    if (column.has_positions()) {
      number(column.categories, column.name + '=', positions);
    }
  }
  number(schema.classes, "", classes);
  add_constants("INPUT", inputs, code);
  add_constants("POSITION", positions, code);
  add_constants("CLASS", classes, code);
}

}  // namespace bpnn::detail
