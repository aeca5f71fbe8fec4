#pragma once

#include <bpnn/data/columns/categories.hpp>

namespace bpnn::detail {

/// The words of a column's labels.
class Vocabulary {
 public:
  /// A word in fewer rows teaches next to nothing, and could give away one row's content.
  static constexpr std::size_t least_rows = 3;
  /// Each network stores a number for each.
  static constexpr std::size_t most_words = 20'000;
  static constexpr std::size_t most_word_inputs = 24;

  /// The `source` must outlive it.
  explicit Vocabulary(const SourceColumn& source) : source_(source), counts_(label_counts(source)) {
    LabelCollector collector(words_);
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      std::vector<double> own;
      for (const std::string& word : words_of(source.labels[i])) {
        own.push_back(collector.value_of(word));
      }
      rows_with_.resize(words_.size());
      labels_with_.resize(words_.size());
      for (const double word : distinct_values(std::move(own))) {
        in_labels_.push_back(static_cast<std::size_t>(word));
        rows_with_[in_labels_.back()] += counts_[i];
        ++labels_with_[in_labels_.back()];
      }
      starts_.push_back(in_labels_.size());
    }
  }

  /// Whether the labels are so many, and so wordy, that what they share is worth knowing.
  bool is_rich() const {
    constexpr std::size_t least_labels = 30;
    constexpr double least_mean_words = 1.3;
    return counts_.size() > least_labels &&
           static_cast<double>(
               std::accumulate(rows_with_.begin(), rows_with_.end(), std::size_t{0})) >
               least_mean_words * static_cast<double>(filled_rows(source_.values)) &&
           std::ranges::any_of(in_labels_, [&](std::size_t word) { return is_telling(word); });
  }

  /// The positions of the whole labels and of their words. No label that has a rare word is stored,
  /// nor any rare label of a `text`.
  Column column(Column::Kind kind) const {
    Column column{.name = source_.name, .kind = kind, .missing = source_.format.missing};
    std::vector<char> is_stored(words_.size());
    for (const std::size_t word : commonest_first(words_, rows_with_)) {
      if (is_telling(word) && column.words.size() < most_words) {
        column.words.push_back(words_[word]);
        is_stored[word] = 1;
      }
    }
    for (const std::size_t label : commonest_first(source_.labels, counts_)) {
      const auto own =
          std::span(in_labels_).subspan(starts_[label], starts_[label + 1] - starts_[label]);
      const auto stored = static_cast<std::size_t>(
          std::ranges::count_if(own, [&](std::size_t word) { return is_stored[word] != 0; }));
      column.word_inputs = std::clamp(stored, column.word_inputs, most_word_inputs);
      const auto is_common = [&](std::size_t word) { return rows_with_[word] >= least_rows; };
      if (column.categories.size() < max_positions &&
          (kind == Column::Kind::text ? counts_[label] >= least_rows
                                      : std::ranges::all_of(own, is_common))) {
        column.categories.push_back(source_.labels[label]);
      }
    }
    return column;
  }

 private:
  /// A word of one label says no more than that label, and one of all labels says nothing.
  bool is_telling(std::size_t word) const {
    return rows_with_[word] >= least_rows && labels_with_[word] > 1 &&
           labels_with_[word] < counts_.size();
  }

  const SourceColumn& source_;
  std::vector<std::size_t> counts_;  // of each label
  std::vector<std::string> words_;
  std::vector<std::size_t> rows_with_;    // each word
  std::vector<std::size_t> labels_with_;  // likewise
  std::vector<std::size_t> in_labels_;    // the words of each label in turn
  std::vector<std::size_t> starts_{0};
};

}  // namespace bpnn::detail
