#pragma once

#include <bpnn/io/export/c/columns.hpp>
#include <bpnn/io/export/c/named_constants.hpp>
#include <bpnn/io/export/export_size.hpp>
#include <bpnn/model/model.hpp>

// The parts that every C header has, whatever it computes with.
namespace bpnn::detail {

/// The text of a header, and what it needs.
struct CHeader {
  std::string content;
  ExportSize size;
};

/// The 32-bit FNV-1a hash.
inline std::uint32_t fingerprint(std::string_view content) {
  std::uint32_t hash = 2166136261U;
  for (const char c : content) {
    hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  }
  return hash;
}

/// `$_real` is this C type.
inline void add_declarations(const Model& model, const char* type, CCode& code) {
  code.add("#include <stddef.h>\n#include <stdint.h>\n",
           has_positions(model.names()) ? "#include <string.h>\n" : "", "\ntypedef ", type,
           " $_real;\n\n#define $_INPUTS ", model.inputs(), "\n#define $_OUTPUTS ", model.outputs(),
           '\n');
  add_named_constants(model.schema(), code);
}

/// Defines `@FLASH`, which places an array, and `@FUNCTION`.
inline void add_platform(std::size_t largest_array_bytes, CCode& code) {
  constexpr std::size_t avr_array_bytes = 32767;
  code.add("\n/* Names that begin with @ are private. */\n\n#ifdef __AVR__\n");
  if (largest_array_bytes > avr_array_bytes) {
    code.add(
        "#error \"The model $ is too large for an AVR. Fit it again with --max-parameters or "
        "FitOptions::max_parameters.\"\n");
  }
  code.add(R"(#define @FUNCTION static __attribute__((noinline, unused))
#else
#define @FUNCTION static inline
#endif

/* To place the constants yourself, define BPNN_FLASH as their attribute. If a plain pointer cannot
   read them there, define BPNN_READ_FLASH(destination, source, bytes) too. */
#if defined(BPNN_FLASH)
#define @FLASH BPNN_FLASH
#elif defined(__AVR__) || defined(ESP8266) || defined(ARDUINO_ARCH_ESP8266)
#ifdef __AVR__ /* both would copy plain constants to their small RAM */
#include <avr/pgmspace.h>
#else
#include <pgmspace.h>
#endif
#define @FLASH PROGMEM
#define @PROGRAM_SPACE
#else
#define @FLASH
#endif
)");
}

/// Defines a `function` that reads a constant of this `type`. In program space, it uses pgm_read_
/// with this `suffix`, or memcpy_P if that is empty.
inline void add_flash_reader(const char* function, const char* type, std::string_view suffix,
                             CCode& code) {
  const auto copy_by = [type](const char* copy) {
    return text("  ", type, " value;\n  ", copy, "(&value, at, sizeof value);\n  return value;\n");
  };
  code.add("\nstatic inline ", type, ' ', function, "(const ", type,
           "* at) {\n#if defined(BPNN_READ_FLASH)\n", copy_by("BPNN_READ_FLASH"),
           "#elif defined(@PROGRAM_SPACE)\n",
           suffix.empty() ? copy_by("memcpy_P") : text("  return pgm_read_", suffix, "(at);\n"),
           "#else\n  return *at;\n#endif\n}\n");
}

inline void add_name_function(const char* function, const std::vector<std::string>& names,
                              CCode& code) {
  if (names.empty()) {
    return;
  }
  code.add("\nstatic inline const char* $_", function, "(int index) {\n",
           "  static const char* const names[] = {\n");
  for (const std::string& name : names) {
    code.content += "      " + c_string(name) + ",\n";
  }
  code.add("  };\n  return index >= 0 && index < ", names.size(), " ? names[index] : \"\";\n}\n");
}

/// The functions for classes and names. They need `$_predict`, `@is_missing` and `@set_missing`.
inline void add_label_functions(const Model& model, CCode& code) {
  if (!model.classes().empty()) {
    code.add(c_runtime::classify);
  }
  if (has_positions(model.names())) {
    add_position_function(model.names(), code);
  }
  add_name_function("input_name", exported_input_names(model.names()), code);
  add_name_function("target_name", model.names().targets, code);
  add_name_function("class_name", model.classes(), code);
}

/// The `body` between its guards, below a comment on its size and this one on its `inputs`.
inline CHeader framed(const CCode& body, const CCode& inputs, const ExportSize& size) {
  const std::uint32_t id = fingerprint(body.content);
  CCode top{body.name};
  top.add(
      "/* A model exported by bpnn, in C99 that is also C++. It uses no heap, and is reentrant.\n"
      "   It needs ",
      size, ". */\n\n");
  top.content += inputs.content;
  // Headers from bpnn 0.1 define $_BPNN_H.
  top.add("#if defined($_BPNN_H) || (defined(@ID) && @ID != ", id,
          "UL)\n#error \"Two different models are named $. Export one under another name, with "
          "--name or ExportOptions::name.\"\n#elif !defined(@ID)\n#define @ID ",
          id, "UL\n\n");
  return {top.content + body.content + "\n#endif\n", size};
}

}  // namespace bpnn::detail
