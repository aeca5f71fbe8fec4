#pragma once

#include <array>
#include <bpnn/data/schema.hpp>
#include <bpnn/io/json/document.hpp>

// Writes and reads a `Column`, as docs/model-format.md describes it.
namespace bpnn::detail {

// In the order of their enumerators. The first is left out of a file.
using Choices = std::array<std::string_view, 4>;
inline constexpr Choices kind_names{"plain", "many_categories", "text", "date"};
inline constexpr Choices role_names{"input", "time", "group"};
inline constexpr Choices order_names{"unknown", "day_first", "month_first", "year_first"};

template <class Enum>
void set_choice(Draft& object, const char* key, const Choices& names, Enum value) {
  set_optional(object, key, names[static_cast<std::size_t>(value)], names[0]);
}

template <class Enum>
Enum read_choice(const Field& object, const char* key, const Choices& names) {
  const std::string name = object.has(key) ? object[key].string() : std::string(names[0]);
  const auto position = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  if (name.empty() || position == names.size()) {
    object[key].reject("expected a name such as ", names[1], ", got ", name.substr(0, 60));
  }
  return static_cast<Enum>(position);
}

inline Draft calendar_document(const Calendar& calendar) {
  Draft document{{"origin", calendar.origin},
                 {"cycles", calendar.cycles},
                 {"has_dates", calendar.has_dates},
                 {"first_year", calendar.first_year}};
  set_choice(document, "order", order_names, calendar.order);
  set_optional(document, "separator", calendar.separator);
  set_optional(document, "placeholders", calendar.placeholders);
  if (calendar.zone) {
    document["zone"] = *calendar.zone;
  }
  return document;
}

inline Calendar read_calendar(const Field& field) {
  constexpr double minutes_in_a_day = 1440;
  Calendar calendar{.origin = field["origin"].number(),
                    .has_dates = field["has_dates"].flag(),
                    .order = read_choice<DateOrder>(field, "order", order_names),
                    .first_year = static_cast<int>(field["first_year"].count(9999))};
  calendar.cycles = field["cycles"].numbers();
  calendar.separator = field.has("separator") ? field["separator"].string() : "";
  if (field.has("placeholders")) {
    calendar.placeholders = field["placeholders"].numbers();
  }
  if (field.has("zone")) {
    if (std::abs(field["zone"].number()) > minutes_in_a_day) {
      field["zone"].reject("expected minutes east of UTC");
    }
    calendar.zone = static_cast<int>(field["zone"].number());
  }
  return calendar;
}

inline Draft column_document(const Column& column) {
  Draft document{{"name", column.name}};
  set_choice(document, "kind", kind_names, column.kind);
  set_choice(document, "role", role_names, column.role);
  set_optional(document, "units", column.units);
  set_optional(document, "missing", column.missing);
  set_optional(document, "is_switch", column.is_switch);
  set_optional(document, "keeps_zeros", column.keeps_zeros);
  if (column.kind == Column::Kind::date) {
    document["calendar"] = calendar_document(column.calendar);
  }
  set_optional(document, "word_inputs", column.word_inputs);
  set_optional(document, "word_numbers", column.word_numbers);
  set_optional(document, "words", column.words);
  set_optional(document, "categories", column.categories);
  set_optional(document, "pooled", column.pooled);
  return document;
}

inline Column read_column(const Field& field) {
  Column column{field["name"].string()};
  column.categories = read_texts(field, "categories");
  column.pooled = read_texts(field, "pooled");
  column.kind = read_choice<Column::Kind>(field, "kind", kind_names);
  column.role = read_choice<Column::Role>(field, "role", role_names);
  column.words = read_texts(field, "words");
  column.word_inputs = field.has("word_inputs") ? field["word_inputs"].count() : 0;
  if (field.has("word_numbers")) {
    column.word_numbers = field["word_numbers"].numbers();
  }
  column.units = read_texts(field, "units");
  column.missing = read_texts(field, "missing");
  column.is_switch = field.is_set("is_switch");
  column.keeps_zeros = field.is_set("keeps_zeros");
  if (column.kind == Column::Kind::date) {
    column.calendar = read_calendar(field["calendar"]);
  }
  return column;
}

}  // namespace bpnn::detail
