#pragma once

#include <bpnn/data/column_inputs.hpp>
#include <bpnn/data/columns/names.hpp>
#include <bpnn/model/model.hpp>
#include <bpnn/model/remark.hpp>

namespace bpnn::detail {

/// A cell that cannot be read counts as missing, so that the other rows are still answered. But a
/// column of nothing but such cells is the wrong column.
class Readability {
 public:
  /// Takes in the next rows of the model's column `c`, which is their column `position`.
  template <class Rows>
  void add(std::size_t c, const ColumnInputs& inputs, const Rows& rows, std::size_t position) {
    columns_.resize(std::max(columns_.size(), c + 1));
    Finding& found = columns_[c];
    for (std::size_t r = 0; r < rows.size() && !found.is_readable; ++r) {
      const Reading::State state = inputs.reading(r).state;
      found.is_readable = state != Reading::State::unreadable && state != Reading::State::missing;
      if (state == Reading::State::unreadable && found.complaint.empty()) {
        found.complaint = rows.place(r, position) + ": " + inputs.complaint(r);
      }
    }
    found.rows += rows.size();
  }

  /// Throws for the first wrong column.
  void require() const {
    for (const Finding& found : columns_) {
      if (!found.is_readable && !found.complaint.empty() && found.rows > 1) {
        reject_data(found.complaint);
      }
    }
  }

 private:
  struct Finding {
    std::size_t rows = 0;
    bool is_readable = false;
    std::string complaint;  // about the first cell that is not
  };

  std::vector<Finding> columns_;
};

/// Turns rows into a model's inputs, and finds what is unusual about them. `Rows` gives their
/// `names`, `size` and each `column`, and for messages how a cell is `written` and its `place`.
template <class Rows>
class ModelInputs {
 public:
  ModelInputs(const Model& model, Rows rows)
      : rows_(std::move(rows)), columns_(model.schema().inputs) {
    const ColumnNames& names = rows_.names();
    const bool named = !columns_.empty();
    if (!named && names.size() != model.inputs()) {
      reject_data("the model has no column names, so the table must have exactly ",
                  counted(model.inputs(), "column"));
    }
    for (std::size_t c = 0; !named && c < names.size(); ++c) {
      columns_.push_back({names[c]});
    }
    const Domain& domain = model.parts().domain;
    for (const Column& column : columns_) {
      if (column.role == Column::Role::group && !names.has(column.name)) {
        add(column, 0, SourceColumn{"", {}, std::vector(rows_.size(), missing_value)}, domain);
      } else {
        const std::size_t position = named ? names.by_name(column.name) : sources_.size();
        add(column, position, rows_.column(position, !column.is_number()), domain);
      }
    }
  }

  ModelInputs(const ModelInputs&) = delete;
  ModelInputs& operator=(const ModelInputs&) = delete;

  void tell(Readability& readability) const {
    for (std::size_t c = 0; c < sources_.size(); ++c) {
      readability.add(c, sources_[c].inputs, rows_, sources_[c].position);
    }
  }

  /// Throws for a wrong column, if these are all the rows.
  void require_readable() const {
    Readability readability;
    tell(readability);
    readability.require();
  }

  /// Fills `inputs`, and says what a user should know about the row.
  Remark write(std::size_t row, double* inputs) const {
    Remark found{row};
    std::vector<std::string> remarks;
    for (const Source& source : sources_) {
      source.inputs.write(row, inputs + source.first);
      const Reading::State state = source.inputs.reading(row).state;
      if (source.is_sentinel(inputs[source.first])) {
        source.inputs.write(Reading{}, inputs + source.first);
        found.outside_range.push_back(source.column.name);
        found.is_guessed = true;
        remarks.push_back(text(in_quotes(source.column.name), " is ", source.inputs.cell(row),
                               ", which was taken as the mark of a gap"));
        continue;
      }
      const bool is_outside = state == Reading::State::known
                                  ? source.domain && source.domain->is_outside(inputs)
                                  : state == Reading::State::unseen || !source.had_gaps();
      if (is_outside) {
        found.outside_range.push_back(source.column.name);
      }
      if (is_outside || (state != Reading::State::known && state != Reading::State::missing)) {
        found.is_guessed = found.is_guessed || state != Reading::State::known;
        remarks.push_back(in_quotes(source.column.name) + remark(source, row, state));
      }
    }
    if (!remarks.empty()) {
      found.message = first_few(remarks, 5, "; ");
    }
    return found;
  }

  /// The same for a row without any value.
  Remark write_empty(double* inputs) const {
    Remark found{.message = "the row is empty, so every input was taken as missing"};
    for (const Source& source : sources_) {
      source.inputs.write(Reading{}, inputs + source.first);
      if (!source.had_gaps()) {
        found.outside_range.push_back(source.column.name);
      }
    }
    return found;
  }

 private:
  struct Source {
    const Column& column;
    std::size_t position;        // among the given columns
    std::size_t first;           // of the inputs that it feeds
    const ColumnDomain* domain;  // null if the model knows no training range
    ColumnInputs inputs;
    bool guesses_sentinels;

    bool had_gaps() const { return domain != nullptr && domain->had_gaps; }

    /// Whether a number such as -999 is far below all that training saw.
    bool is_sentinel(double value) const {
      return domain != nullptr && domain->has_sentinels && guesses_sentinels && value <= -99 &&
             domain->low - value > domain->high - domain->low && is_all_nines(value);
    }
  };

  /// The `values` are kept if they are a temporary, and otherwise referred to.
  template <class Values>
  void add(const Column& column, std::size_t position, Values&& values, const Domain& domain) {
    const std::size_t first =
        sources_.empty() ? 0 : sources_.back().first + sources_.back().column.inputs();
    const bool guesses =
        guesses_sentinels(values.format.missing) && guesses_sentinels(column.missing);
    // A model that was named after fitting has a domain for each input, even of a category.
    const auto known = std::ranges::lower_bound(domain, first, {}, &ColumnDomain::first);
    sources_.push_back({column, position, first, known == domain.end() ? nullptr : &*known,
                        ColumnInputs(column, std::forward<Values>(values)), guesses});
  }

  std::string remark(const Source& source, std::size_t row, Reading::State state) const {
    if (state == Reading::State::missing) {
      return " is missing, so a typical value was assumed";
    }
    const std::string cell = rows_.written(row, source.position);
    if (state == Reading::State::known) {
      return " is " + cell + ", outside the training range" +
             (source.column.is_number() ? text(" (with its margin, ", source.domain->low, " to ",
                                               source.domain->high, ')')
                                        : "");
    }
    if (state == Reading::State::unseen) {
      return " has the unseen category " + in_quotes(cell) + ", taken as " +
             (source.column.is_one_hot() && source.column.pooled.empty() ? "missing"
                                                                         : "a rare one");
    }
    return text(state == Reading::State::unknown_unit ? " is not in a unit that training saw: "
                : source.column.is_number()           ? " has the unreadable number "
                                                      : " has the unreadable date ",
                in_quotes(cell), ", taken as missing");
  }

  Rows rows_;
  std::vector<Column> columns_;
  std::vector<Source> sources_;
};

}  // namespace bpnn::detail
