// Builds the library's typed columns. What they mean is for the library to decide.
#pragma once

#include <bpnn/data/columns.hpp>
#include <charconv>

#include "arrays.hpp"

namespace binding {

template <class Value>
using Vector = nb::ndarray<const Value, nb::ndim<1>, nb::device::cpu>;

template <class T>
std::vector<T> copied(const Vector<T>& given) {
  std::vector<T> values(given.size());
  const auto view = given.view();
  for (std::size_t r = 0; r < values.size(); ++r) {
    values[r] = view(r);
  }
  return values;
}

/// The columns of one table. Python adds them one by one, and the library then takes them all.
struct Columns {
  std::vector<bpnn::SourceColumn> all;

  /// Adds nothing and returns false if one is infinite, which the library takes only as text.
  bool add_numbers(std::string name, const Vector<double>& numbers) {
    std::vector<double> values = copied(numbers);
    if (std::ranges::any_of(values, [](double value) { return std::isinf(value); })) {
      return false;
    }
    all.push_back({std::move(name), {}, std::move(values)});
    return true;
  }

  /// Their `zones` are in minutes east of UTC, and may be empty.
  void add_times(std::string name, const Vector<double>& seconds, const Vector<int>& zones) {
    all.push_back({.name = std::move(name),
                   .values = copied(seconds),
                   .holds_times = true,
                   .zones = copied(zones)});
  }

  /// Each row has a position in `labels`, or -1 for a gap.
  void add_text(std::string name, const std::vector<std::string>& labels,
                const Vector<std::int64_t>& positions) {
    bpnn::SourceColumn& column = all.emplace_back(bpnn::text_column(std::move(name), labels));
    const std::vector<double> of_label = std::exchange(column.values, {});
    const auto view = positions.view();
    for (std::size_t r = 0; r < positions.size(); ++r) {
      column.values.push_back(view(r) < 0 ? NAN : of_label.at(view(r)));
    }
  }
};

/// The numbers as a file would hold them: 0.1f becomes 0.1, and not 0.100000001490116.
inline Array as_printed(const Vector<float>& numbers) {
  auto printed = Array::from_shape({numbers.size()});
  std::array<char, 32> digits{};
  for (std::size_t r = 0; r < printed.size(); ++r) {
    const auto end = std::to_chars(digits.data(), digits.data() + digits.size(), numbers(r)).ptr;
    std::from_chars(digits.data(), end, printed(r));
  }
  return printed;
}

inline void add_columns(nb::module_& module) {
  nb::enum_<bpnn::DateOrder>(module, "DateOrder")
      .value("unknown", bpnn::DateOrder::unknown)
      .value("day_first", bpnn::DateOrder::day_first)
      .value("month_first", bpnn::DateOrder::month_first)
      .value("year_first", bpnn::DateOrder::year_first);

  nb::class_<Columns>(module, "Columns")
      .def(nb::init())
      .def("add_numbers", &Columns::add_numbers)
      .def("add_times", &Columns::add_times)
      .def("add_text", &Columns::add_text)
      .def("set_format", [](Columns& columns, std::size_t position,
                            std::vector<std::string> missing, bpnn::DateOrder date_order) {
        columns.all.at(position).format = {.date_order = date_order, .missing = std::move(missing)};
      });

  module.def("as_printed", as_printed);
}

}  // namespace binding
