#pragma once

#include <bpnn/data/columns/roles.hpp>
#include <bpnn/data/columns/sentinels.hpp>
#include <bpnn/data/columns/time_order.hpp>
#include <bpnn/data/columns/vocabulary.hpp>
#include <bpnn/data/series.hpp>

namespace bpnn::detail {

/// What an error about a cell of an input adds to its remedies.
inline std::string input_remedy() {
  return ", or use " + option_name("categorical") + " if the column holds categories";
}

/// Describes each input as a `Column`, and so decides the time and the group.
class InputColumns {
 public:
  /// Joins the spellings in the `source`. What that and the inputs lose goes to `data.originals`.
  InputColumns(SourceRows& source, ColumnRoles& roles, Sentinels& sentinels, Dataset& data)
      : source_(source), roles_(roles), data_(data), columns_(source.columns.size()) {
    const auto is_date = [&](std::size_t c) {
      return roles.type(c) == ValueType::dates || roles.type(c) == ValueType::times_of_day;
    };
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      if (roles.is_input(c) && is_date(c)) {
        describe_dates(c);
      }
    }
    const std::optional<std::size_t> time = roles.time() ? roles.time() : sorting_;
    roles.choose_group(time.has_value(), data.notices);
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      if (roles.is_input(c) && roles.type(c) == ValueType::numbers) {
        describe_numbers(c, sentinels);
      } else if (roles.is_input(c) && !is_date(c)) {
        describe_labels(c);
      }
    }
    if (roles.time() && (roles.type(*time) == ValueType::labels ||
                         distinct_values(values_of(*time)).size() < min_series_times)) {
      reject_data("the time ", in_quotes(source.names[*time]), " needs at least ", min_series_times,
                  " different dates or numbers");
    }
    if (time) {
      columns_[*time].role = Column::Role::time;
    }
  }

  const Column& operator[](std::size_t c) const { return columns_[c]; }

 private:
  std::vector<double> values_of(std::size_t c) const {
    return source_.read(c, columns_[c], input_remedy()).values();
  }

  void keep_original(const SourceColumn& column) { data_.originals.push_back(column); }

  void describe_dates(std::size_t c) {
    SourceColumn& source = source_.columns[c];
    Column& column = columns_[c] = date_column(source, roles_.type(c) == ValueType::dates);
    std::vector<double> times = values_of(c);
    if (guesses_sentinels(column.missing)) {
      column.calendar.placeholders = placeholder_times(times);
      for (const double placeholder : column.calendar.placeholders) {
        std::ranges::replace(times, placeholder, missing_value);
      }
    }
    const std::vector<double> distinct = distinct_values(times);
    if (distinct.empty()) {
      return;
    }
    choose_cycles(column.calendar, distinct);
    data_.notices.push_back(date_notice(column, distinct));
    // An older model may take them as categories or numbers. Timestamps would be too many for that.
    if (!source.holds_times &&
        2 * source.labels.size() <= std::max<std::size_t>(times.size(), 1000)) {
      keep_original(source);
    }
    // A date comes before a time of day, which may be sorted only within each date.
    const std::pair rank(column.calendar.has_dates, distinct.size());
    if (rank > sorting_rank_ && distinct.size() >= min_series_times && !roles_.find(Use::group) &&
        !names_an_attribute(column.name) && is_sorted_by(times, source_.columns)) {
      sorting_ = c;
      sorting_rank_ = rank;
    }
    source = {source.name, {}, std::move(times), true};
  }

  void describe_numbers(std::size_t c, Sentinels& sentinels) {
    const SourceColumn& source = source_.columns[c];
    Column& column = columns_[c] = NumberCensus(source).column();
    column.missing = source.format.missing;
    sentinels.find(column, values_of(c));
    tell_of_units_and_words(column, data_.notices);
    if (!column.words.empty() || !column.units.empty() || column.missing != source.format.missing) {
      keep_original(source);
    }
  }

  void describe_labels(std::size_t c) {
    SourceColumn& source = source_.columns[c];
    Column& column = columns_[c];
    const bool is_group = roles_.use(c) == Use::guessed_group;
    const bool is_undeclared = !is_group && !roles_.are_codes(c);
    if (is_undeclared && source.labels.size() > max_categories / 2 &&
        resembles_a_time(source.labels.front()) && resembles_a_time(source.labels.back())) {
      data_.notices.push_back(text(in_quotes(source.name), " has values such as ",
                                   in_quotes(source.labels[0]),
                                   ", which were not understood as dates or times. If they are, "
                                   "write them like 2024-03-01 18:30, and durations as numbers."));
    }
    if (is_undeclared && ColumnRoles::is_free_text(source) &&
        (roles_.use(c) == Use::text || source.labels.size() > max_categories)) {
      column = Vocabulary(source).column(Column::Kind::text);
      keep_original(source);
      return;
    }
    const SourceColumn original = source;
    const bool respelled = join_spellings(source, roles_.are_codes(c), data_.notices);
    column = category_column(source, is_group);
    if (const auto words =
            column.has_positions() ? std::optional(Vocabulary(source)) : std::nullopt;
        words && words->is_rich()) {
      column = words->column(Column::Kind::many_categories);
    }
    column.role = is_group ? Column::Role::group : Column::Role::input;
    column.keeps_zeros =
        roles_.are_codes(c) && std::ranges::any_of(source.labels, [](const auto& label) {
          return is_plain_decimal(label) && label.find('.') != std::string::npos;
        });
    if (respelled || column.categories.size() < source.labels.size()) {
      keep_original(original);
    }
  }

  SourceRows& source_;
  ColumnRoles& roles_;
  Dataset& data_;
  std::vector<Column> columns_;         // for each of the source's
  std::optional<std::size_t> sorting_;  // the date by which the rows are sorted
  std::pair<bool, std::size_t> sorting_rank_{};
};

}  // namespace bpnn::detail
