#pragma once

#include <bpnn/data/readings.hpp>

namespace bpnn::detail {

/// Turns the values of one column into the inputs that it feeds, for fitting and predicting alike.
class ColumnInputs {
 public:
  /// The `column` and the `source` must outlive it.
  ColumnInputs(const Column& column, const SourceColumn& source)
      : column_(column), source_(&source), gaps_(column.missing, source.format.missing) {
    read_labels();
  }

  /// The same, but it keeps the `source`.
  ColumnInputs(const Column& column, SourceColumn&& source)
      : column_(column),
        kept_(std::make_unique<SourceColumn>(std::move(source))),
        source_(kept_.get()),
        gaps_(column.missing, kept_->format.missing) {
    read_labels();
  }

  std::size_t rows() const { return source_->values.size(); }

  Reading reading(std::size_t row) const {
    const double value = source_->values[row];
    if (std::isnan(value)) {
      return {};
    }
    if (is_verbatim_) {
      return {Reading::State::known, value};
    }
    const std::vector<int>& zones = source_->zones;
    return reading_of(zones.empty() ? value : value + column_.calendar.shift_from(zones[row]));
  }

  /// As it was written.
  std::string cell(std::size_t row) const { return cell_text(*source_, row); }

  /// Each row's number, time or position.
  std::vector<double> values() const {
    std::vector<double> all(rows());
    for (std::size_t r = 0; r < all.size(); ++r) {
      all[r] = reading(r).value;
    }
    return all;
  }

  std::size_t missing_rows() const {
    std::size_t count = 0;
    for (std::size_t r = 0; r < rows(); ++r) {
      count += reading(r).state == Reading::State::missing ? 1 : 0;
    }
    return count;
  }

  std::optional<std::size_t> first_unreadable() const {
    for (std::size_t r = 0; r < rows() && !is_verbatim_; ++r) {
      const Reading::State state = reading(r).state;
      if (state == Reading::State::unreadable || state == Reading::State::unknown_unit) {
        return r;
      }
    }
    return std::nullopt;
  }

  /// Why the cell of such a row cannot be read.
  std::string complaint(std::size_t row) const {
    const std::string shown = in_quotes(cell(row));
    const Calendar& calendar = column_.calendar;
    if (column_.kind == Column::Kind::date) {
      const auto written = WrittenTime::of(cell(row));
      if (written && written->needs_order() && written->exists() && calendar.has_dates) {
        return shown + " is not a date in the order of the others, which " +
               option_name("date_order") + " can set";
      }
      return shown + (calendar.has_dates ? " is not a date such as 2024-03-01 or 1 March 2024"
                                         : " is not a time of day such as 18:30");
    }
    if (reading(row).state == Reading::State::unknown_unit) {
      return text(shown, " is not in ", first_few(column_.units, 3, " or "),
                  " like other cells of its column");
    }
    const Quantity quantity(source_->labels[static_cast<std::size_t>(source_->values[row])]);
    return !quantity.number.empty() && !number_of(quantity, source_->format)
               ? shown +
                     " is not a number with the decimal mark of the others; if it has thousands, "
                     "set the decimal mark"
               : shown + (quantity.number.empty() ? " is not a number"
                                                  : " is not a number without a unit");
  }

  void require_readable() const {
    if (const auto row = first_unreadable()) {
      reject("the model takes ", column_.is_number() ? "a number" : "a date or time", " for ",
             in_quotes(column_.name), ", but ", complaint(*row));
    }
  }

  /// Fills the column's inputs, which begin at `inputs`.
  void write(std::size_t row, double* inputs) const {
    if (is_verbatim_) {
      *inputs = source_->values[row];
    } else {
      write_encoded(row, inputs);
    }
  }

  /// The same for any reading, without words. An unseen category counts as a rare one if those were
  /// pooled, and otherwise as missing.
  void write(const Reading& read, double* inputs) const {
    if (column_.kind == Column::Kind::date) {
      column_.calendar.encode(read.value, inputs);
      return;
    }
    const std::size_t count = column_.inputs();
    std::fill_n(inputs, count, column_.has_positions() ? missing_value : 0);
    if (!column_.is_one_hot()) {
      inputs[read.flag] = 1;
      inputs[0] = read.value;
    } else if (read.state == Reading::State::known) {
      inputs[std::min(static_cast<std::size_t>(read.value), count - 1)] = 1;
    } else if (read.state == Reading::State::unseen && !column_.pooled.empty()) {
      inputs[count - 1] = 1;
    }
  }

  /// Fills the column's inputs in every row of `inputs`, from the input `first` on.
  void write_all(Array<double>& inputs, std::size_t first) const {
    const std::size_t width = inputs.shape()[1];
    for (std::size_t r = 0; r < rows(); ++r) {
      write(r, inputs.data() + r * width + first);
    }
  }

 private:
  void read_labels() {
    const bool takes_times = column_.kind == Column::Kind::date;
    if (source_->holds_times && !takes_times) {
      reject("the model does not take dates for ", in_quotes(column_.name), "; give it as text");
    }
    if (source_->holds_times || (column_.is_number() && source_->labels.empty())) {
      is_verbatim_ = !takes_times && column_.inputs() == 1 && column_.units.empty() &&
                     column_.missing.empty() && source_->format.missing.empty();
      return;
    }
    if (source_->labels.empty()) {
      kept_ = std::make_unique<SourceColumn>(with_labels(*source_));
      source_ = kept_.get();
    }
    readings_ = column_.is_number() ? number_readings(column_, *source_)
                : takes_times       ? time_readings(column_, *source_)
                                    : category_readings(column_, *source_);
    if (column_.word_inputs > 0) {
      find_words();
    }
  }

  Reading reading_of(double value) const {
    if (readings_.empty() && !source_->holds_times && gaps_.has(value)) {
      return {};
    }
    const Reading read = readings_.empty() ? number_reading(column_, value)
                                           : readings_[static_cast<std::size_t>(value)];
    const std::vector<double>& placeholders = column_.calendar.placeholders;
    return std::find(placeholders.begin(), placeholders.end(), read.value) == placeholders.end()
               ? read
               : Reading{};
  }

  void write_encoded(std::size_t row, double* inputs) const {
    const Reading read = reading(row);
    write(read, inputs);
    if (column_.word_inputs > 0 && read.state != Reading::State::missing) {
      const auto label = static_cast<std::size_t>(source_->values[row]);
      std::copy(words_.data() + word_starts_[label], words_.data() + word_starts_[label + 1],
                inputs + 1);
    }
  }

  /// Lists the first few different words of each label that the column knows.
  void find_words() {
    std::unordered_map<std::string_view, double> positions;
    for (std::size_t w = 0; w < column_.words.size(); ++w) {
      positions.emplace(column_.words[w], static_cast<double>(w));
    }
    for (const std::string& label : source_->labels) {
      const std::size_t start = word_starts_.back();
      for (const std::string& word : words_of(label)) {
        const auto known = positions.find(word);
        if (known != positions.end() && words_.size() - start < column_.word_inputs &&
            std::count(words_.data() + start, words_.data() + words_.size(), known->second) == 0) {
          words_.push_back(known->second);
        }
      }
      word_starts_.push_back(words_.size());
    }
  }

  const Column& column_;
  std::unique_ptr<SourceColumn> kept_;
  const SourceColumn* source_;
  DeclaredGaps gaps_;
  bool is_verbatim_ = false;       // each value is a number, and the only input as it stands
  std::vector<Reading> readings_;  // of each label
  std::vector<double> words_;      // their positions, label after label
  std::vector<std::size_t> word_starts_{0};
};

}  // namespace bpnn::detail
