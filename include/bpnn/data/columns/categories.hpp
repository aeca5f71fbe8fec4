#pragma once

#include <bpnn/data/readings.hpp>

// From the labels of a column to its categories or classes.
namespace bpnn::detail {

/// A spelling counts as a slip if another is at least this many times as common.
inline constexpr std::size_t slip_ratio = 5;

/// For each label, the label that it is a spelling of, which is most often itself.
inline std::vector<std::size_t> main_spellings(const SourceColumn& source, bool keeps_zeros) {
  const std::vector<std::string>& labels = source.labels;
  const std::vector<std::size_t> counts = label_counts(source);
  std::unordered_map<std::string, std::vector<std::size_t>> words;
  for (const std::size_t label : commonest_first(labels, counts)) {
    const bool is_own_code = keeps_zeros && has_telling_zeros(labels[label]);
    words[is_own_code ? labels[label] : spelling_key(labels[label])].push_back(label);
  }
  std::vector<std::size_t> main(labels.size());
  for (const auto& word : words) {
    const std::vector<std::size_t>& spellings = word.second;
    const std::size_t usual = counts[spellings[0]];
    const auto is_rare = [&](std::size_t label) {
      return counts[label] < usual && counts[label] <= std::max<std::size_t>(1, usual / slip_ratio);
    };
    // Letter case carries meaning, as in AA, Aa and aa, if two spellings are common or if nothing
    // else varies in the column.
    const bool case_matters =
        words.size() == 1 || !std::all_of(spellings.begin() + 1, spellings.end(), is_rare);
    std::unordered_map<std::string, std::size_t> commonest;  // with the same letter case
    for (const std::size_t label : spellings) {
      const std::size_t alike =
          commonest.emplace(tidy_spelling(labels[label]), label).first->second;
      main[label] = !case_matters                                       ? spellings[0]
                    : is_rare(label) || is_plain_decimal(labels[label]) ? alike
                                                                        : label;
    }
  }
  return main;
}

/// Gives each rare spelling the label of the common one, and says so. True if any label changed.
inline bool join_spellings(SourceColumn& source, bool keeps_zeros,
                           std::vector<std::string>& notices) {
  source = with_labels(std::move(source));
  const bool are_codes = std::ranges::all_of(source.labels, is_number);
  bool changed = false;
  relabel(source, [&](std::size_t i) {
    std::string label =
        are_codes ? code_label(source.labels[i], source.format) : composed(source.labels[i]);
    changed = changed || label != source.labels[i];
    return label;
  });
  source.format.decimal = '.';
  const std::vector<std::size_t> main = main_spellings(source, keeps_zeros);
  std::vector<std::string> joined;
  std::vector<std::string> apart;
  std::unordered_map<std::string, std::size_t> first_spelling;
  for (std::size_t i = 0; i < main.size(); ++i) {
    const std::string& label = source.labels[i];
    if (main[i] != i) {
      joined.push_back(in_quotes(label) + " as " + in_quotes(source.labels[main[i]]));
      continue;
    }
    if (const auto [other, is_new] = first_spelling.emplace(spelling_key(label), i); !is_new) {
      apart.push_back(in_quotes(source.labels[other->second]) + " from " + in_quotes(label));
    }
  }
  relabel(source, [&](std::size_t i) { return source.labels[main[i]]; });
  if (!joined.empty()) {
    notices.push_back("In " + in_quotes(source.name) + ", read " + first_few(joined) + '.');
  }
  if (!apart.empty()) {
    notices.push_back("In " + in_quotes(source.name) + ", kept apart " + first_few(apart) +
                      ". If they mean the same, spell them alike.");
  }
  return changed || !joined.empty();
}

/// By value if all are numbers, and otherwise as text.
inline void sort_labels(std::vector<std::string>& labels) {
  std::ranges::sort(labels);
  if (std::ranges::all_of(labels,
                          [](const auto& label) { return parse_plain(label).has_value(); })) {
    std::ranges::stable_sort(labels, {}, parse_plain);
  }
}

/// A few categories each get a 0/1 input, and more a position.
inline Column category_column(const SourceColumn& source, bool by_position) {
  Column column{.name = source.name, .missing = source.format.missing};
  if (!by_position && source.labels.size() <= max_categories) {
    sort_labels(column.categories = source.labels);
    return column;
  }
  column.kind = Column::Kind::many_categories;
  for (const std::size_t label : commonest_first(source.labels, label_counts(source))) {
    if (column.categories.size() < max_positions) {
      column.categories.push_back(source.labels[label]);
    }
  }
  return column;
}

}  // namespace bpnn::detail
