#pragma once

#include <bpnn/io/csv/cells.hpp>
#include <bpnn/io/file_error.hpp>
#include <map>
#include <span>

// Works out a table's separator and titles from its first rows.
namespace bpnn::detail {

/// The first rows, split by one separator.
struct Preview {
  static constexpr std::size_t max_records = 500;

  char separator;
  std::vector<Record> records;
  std::size_t fields = 0;           // the commonest count, of those above 1
  std::size_t regular = 0;          // records with that count
  std::size_t width = 1;            // the same without empty trailing columns
  std::ptrdiff_t plausibility = 0;  // cells that are numbers or dates, less those that hide some
  bool hides = false;

  Preview(std::string_view content, char chosen, std::size_t first_line) : separator(chosen) {
    Splitter splitter(content, separator, first_line);
    std::map<std::size_t, std::size_t> counts;
    for (Record record; records.size() < max_records && splitter.next(record);) {
      if (record.is_empty()) {
        continue;
      }
      records.push_back(record);
      const std::size_t count = record.fields.size();
      if (count > 1 && record.splits_cleanly() && ++counts[count] >= regular) {
        fields = count;
        regular = counts[count];
      }
    }
    std::size_t unsplit = 0;  // below the first regular record, where no title can be
    bool begun = false;
    for (const Record& record : records) {
      if (record.fields.size() == fields && record.splits_cleanly()) {
        begun = true;
        weigh(record);
      }
      unsplit += begun && record.fields.size() == 1 ? 1 : 0;
    }
    if (unsplit >= regular) {
      regular = 0;
      width = 1;
    }
  }

  bool fits(const Record& record) const { return record.fits(width); }

  /// Whether more text would add nothing.
  bool is_full() const {
    return records.size() == max_records && std::ranges::none_of(records, &Record::has_open_quote);
  }

  /// Whether most of a column's values, from the record `first` on, are numbers.
  bool is_numeric(std::size_t column, std::size_t first) const {
    std::ptrdiff_t lead = 0;
    for (const Record& record : std::span(records).subspan(first)) {
      if (fits(record) && !is_missing(record.fields[column])) {
        lead += holds_number(record.fields[column]) ? 1 : -1;
      }
    }
    return lead > 0;
  }

 private:
  void weigh(const Record& record) {
    width = std::max(width, record.used);
    for (const std::string_view field : record.fields) {
      const bool hidden = hides_numbers(field);
      hides = hides || hidden;
      plausibility += (holds_number(field) || holds_date(field) ? 1 : 0) - (hidden ? 1 : 0);
    }
  }
};

inline Preview choose_separator(std::string_view content, std::size_t first_line) {
  Preview best(content, ';', first_line);  // also stands for a table of one column
  const bool is_one_time = !best.records.empty() && best.records.back().fields.size() == 1 &&
                           holds_date(best.records.back().fields[0]);
  for (const char separator : {'\t', ',', '|', ' '}) {
    // Bars and spaces occur inside names and words, so they only count if nothing else makes sense.
    if ((separator == '|' || separator == ' ') &&
        (is_one_time || (best.regular > 0 && !best.hides))) {
      break;
    }
    Preview other(content, separator, first_line);
    const bool better =
        std::pair(other.plausibility, other.regular) > std::pair(best.plausibility, best.regular);
    if (other.regular > 0 && (best.regular == 0 || better)) {
      best = std::move(other);
    }
  }
  return best;
}

[[noreturn]] inline void reject_record(std::size_t width, const Record& record,
                                       const std::string& source, const char* advice = "") {
  if (record.flaw != nullptr) {
    reject_cell(source, record.line, record.fields.size() - 1, record.flaw);
  }
  const std::size_t got = record.used > width ? record.used : record.fields.size();
  reject_cell(source, record.line, std::min(got, width), "expected ", width,
              " fields as in the other rows, got ", got, advice);
}

/// The number of records above the table.
inline std::size_t count_titles(const Preview& preview, const std::string& source) {
  const std::vector<Record>& records = preview.records;
  for (std::size_t r = 0; r < records.size(); ++r) {
    const Record& record = records[r];
    const auto words = std::ranges::count_if(record.fields, is_word);
    const auto numbers = std::ranges::count_if(record.fields, holds_number);
    if (!preview.fits(record)) {
      const bool is_damaged_row = numbers > words && (numbers > 1 || preview.width == 2);
      if (is_damaged_row || record.is_too_wide()) {
        reject_record(preview.width, record, source, "; if it is a title, set the lines to skip");
      }
      continue;
    }
    // A title may happen to fit: spreadsheets pad it, or it has just enough commas or spaces.
    const bool padded = record.used == 1 && words == 1 && preview.width > 1;
    const bool has_holes =
        std::any_of(record.fields.data() + 1, record.fields.data() + preview.width,
                    [](std::string_view field) { return bare(field).empty(); });
    const bool above_header = words > 0 && r + 2 < records.size() &&
                              (has_holes || records[r + 1].line > record.line + 1) &&
                              records[r + 1].used == preview.width &&
                              std::ranges::none_of(records[r + 1].fields, holds_number) &&
                              std::ranges::any_of(records[r + 2].fields, holds_number);
    if (!padded && !above_header) {
      return r;
    }
  }
  if (!records.empty() && records[0].flaw != nullptr) {
    reject_record(preview.width, records[0], source);
  }
  reject_file(source, "there are no rows of data");
}

/// Without a header, a line of names just above the rows means that they were split wrongly, most
/// often at decimal commas.
inline void check_last_title(const Preview& preview, std::size_t first, const std::string& source) {
  const Record& title = preview.records[first - 1];
  const auto is_whole = [](std::string_view field) {
    return holds_number(field) && field.find_first_of(".eE") == std::string_view::npos;
  };
  const bool may_be_one_column = preview.separator == ',' && preview.width == 2 &&
                                 title.fields.size() == 1 &&
                                 std::ranges::all_of(preview.records[first].fields, is_whole);
  if (preview.separator != ' ' && !preview.fits(title) && (title.used > 1 || may_be_one_column)) {
    reject_record(preview.width, title, source,
                  "; are there decimal commas without quotes? Otherwise set the separator or the "
                  "lines to skip");
  }
}

}  // namespace bpnn::detail
