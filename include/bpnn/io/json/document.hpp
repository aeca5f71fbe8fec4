#pragma once

#include <bpnn/core/topology.hpp>
#include <bpnn/io/file_error.hpp>
#include <bpnn/io/json/limits.hpp>
#include <nlohmann/json.hpp>
#include <span>

namespace bpnn::detail {

using Json = nlohmann::json;
using Draft = nlohmann::ordered_json;  // keeps the format and version at the top of the file

/// A value in a document. Each accessor checks it, and names it if it is wrong.
class Field {
 public:
  Field(const Json& value, const std::string& source, std::string path = "")
      : value_(&value), source_(&source), path_(std::move(path)) {}

  template <class... Parts>
  [[noreturn]] void reject(Parts... parts) const {
    reject_file(path_.empty() ? *source_ : *source_ + ": " + path_, parts...);
  }

  bool has(const char* key) const { return value_->contains(key); }

  Field operator[](const char* key) const {
    if (!has(key)) {
      reject("expected an object with \"", key, '"');
    }
    return {(*value_)[key], *source_, path_ + (path_.empty() ? "" : ".") + key};
  }

  /// `index` must be below `size()`.
  Field at(std::size_t index) const {
    return {(*value_)[index], *source_, path_ + '[' + std::to_string(index) + ']'};
  }

  /// The length of an array, which must lie in the range.
  std::size_t size(std::size_t least, std::size_t most) const {
    if (!value_->is_array() || value_->size() < least || value_->size() > most) {
      reject("expected an array of ", least, least == most ? "" : text(" to ", most),
             " items, got ", value_->is_array() ? text(value_->size()) : value_->type_name());
    }
    return value_->size();
  }

  bool is_text() const { return value_->is_string(); }
  bool is_null() const { return value_->is_null(); }

  std::string string() const {
    expect(value_->is_string(), "text");
    return value_->get<std::string>();
  }

  /// -1, 0 or +1.
  int sign() const {
    expect(value_->is_number_integer() && std::abs(number()) <= 1, "-1, 0 or 1");
    return value_->get<int>();
  }

  std::uint64_t whole() const {
    expect(value_->is_number_unsigned(), "a whole number, zero or more");
    return value_->get<std::uint64_t>();
  }

  /// By default a number of inputs or outputs, or the index of one.
  std::size_t count(std::size_t most = max_width) const {
    if (whole() > most) {
      reject("expected at most ", most, ", got ", whole());
    }
    return static_cast<std::size_t>(whole());
  }

  bool flag() const {
    expect(value_->is_boolean(), "true or false");
    return value_->get<bool>();
  }

  // The parser has already refused numbers that are not finite.
  double number() const {
    expect(value_->is_number(), "a finite number");
    return value_->get<double>();
  }

  std::vector<double> numbers(std::size_t count) const {
    std::vector<double> values(size(count, count));
    for (std::size_t i = 0; i < count; ++i) {
      const Json& item = (*value_)[i];
      values[i] = item.is_number() ? item.get<double>() : at(i).number();
    }
    return values;
  }

  /// An array of any length.
  std::vector<double> numbers() const { return numbers(size(0, max_document_bytes)); }

  /// What `read` makes of each item of an array.
  template <class Read>
  auto each(std::size_t least, std::size_t most, Read read) const {
    std::vector<std::invoke_result_t<Read, Field>> items;
    for (std::size_t i = 0; i < size(least, most); ++i) {
      items.push_back(read(at(i)));
    }
    return items;
  }

  /// The number under a key that may be left out.
  double number_or(const char* key, double usual) const {
    return has(key) ? (*this)[key].number() : usual;
  }

  /// Whether a key that may be left out is true.
  bool is_set(const char* key) const { return has(key) && (*this)[key].flag(); }

  std::vector<std::string> strings(std::size_t least, std::size_t most) const {
    return each(least, most, [](const Field& item) { return item.string(); });
  }

  /// Runs `make`, turning its complaint about an argument into one about this field.
  template <class Make>
  auto checking(Make make) const {
    try {
      return make();
    } catch (const std::invalid_argument& error) {
      const std::string_view cause = error.what();
      reject(cause.substr(cause.starts_with("bpnn: ") ? 6 : 0));
    }
  }

  Topology topology() const {
    std::vector<std::size_t> sizes(size(2, max_layers));
    for (std::size_t l = 0; l < sizes.size(); ++l) {
      sizes[l] = at(l).count(SIZE_MAX);
    }
    return checking([&] { return Topology(sizes); });
  }

 private:
  void expect(bool holds, const char* what) const {
    if (!holds) {
      reject("expected ", what, ", got ",
             value_->is_number() ? value_->dump() : value_->type_name());
    }
  }

  const Json* value_;
  const std::string* source_;
  std::string path_;
};

inline void check_nesting(std::string_view content, const std::string& source) {
  std::ptrdiff_t depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < content.size(); ++i) {
    const char c = content[i];
    if (quoted) {
      quoted = c != '"';
      i += c == '\\' ? 1 : 0;
    } else if (c == '"') {
      quoted = true;
    } else if (c == ']' || c == '}') {
      --depth;
    } else if ((c == '[' || c == '{') && std::cmp_greater(++depth, max_nesting)) {
      reject_file(source, "nested deeper than the limit of ", max_nesting);
    }
  }
}

/// Parses a document, and checks that it has this format in a version from 1 to `newest`.
inline Json parse_document(std::string_view content, const std::string& source,
                           const std::string& format, std::uint64_t newest) {
  check_nesting(content, source);
  Json document;
  try {
    document = Json::parse(content);
  } catch (const Json::exception& error) {
    reject_file(source, "cut short, or not valid JSON: ", std::string(error.what()).substr(0, 300));
  }
  const Field root(document, source);
  if (const std::string found = root["format"].string(); found != format) {
    reject_file(source, "expected the format ", format, ", got ", found.substr(0, 60));
  }
  if (const std::uint64_t found = root["version"].whole(); found < 1 || found > newest) {
    reject_file(source, "found format version ", found, ", but this bpnn supports versions up to ",
                newest);
  }
  return document;
}

/// Sets a key, unless its value is the one that readers assume when the key is left out.
template <class Value>
void set_optional(Draft& object, const char* key, const Value& value, const Value& usual = {}) {
  if (value != usual) {
    object[key] = value;
  }
}

inline std::vector<std::string> read_texts(const Field& object, const char* key) {
  return object.has(key) ? object[key].strings(0, max_document_bytes) : std::vector<std::string>();
}

/// JSON has no way to write the others, and would turn them into null.
template <class Real>
Draft finite_array(const char* name, std::span<const Real> values) {
  if (!std::ranges::all_of(values, [](Real value) { return std::isfinite(value); })) {
    reject(name, ": expected finite numbers to save; has the training diverged?");
  }
  return std::vector<double>(values.begin(), values.end());
}

inline std::string document_text(const Draft& document) {
  std::string content;
  try {
    content = document.dump() + '\n';
  } catch (const Draft::type_error& error) {
    reject("names and labels: expected UTF-8 text: ", error.what());
  }
  check_file_size("the file to save", content.size(), max_document_bytes);
  return content;
}

}  // namespace bpnn::detail
