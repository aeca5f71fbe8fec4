#pragma once

#include <bpnn/io/csv/columns.hpp>
#include <bpnn/io/csv/dataset_options.hpp>

// From the labels of a column to its categories or classes.
namespace bpnn::detail {

/// A spelling counts as a slip if another is at least this many times as common.
inline constexpr std::size_t slip_ratio = 5;

/// For each label, the label that it is a spelling of, which is most often itself.
inline std::vector<std::size_t> main_spellings(const SourceColumn& source) {
  const std::vector<std::string>& labels = source.labels;
  const std::vector<std::size_t> counts = label_counts(source);
  std::vector<std::size_t> common_first(labels.size());
  std::iota(common_first.begin(), common_first.end(), 0);
  std::ranges::sort(common_first, [&](std::size_t a, std::size_t b) {
    return counts[a] != counts[b] ? counts[a] > counts[b]
                                  : std::pair(labels[a].size(), std::string_view(labels[a])) <
                                        std::pair(labels[b].size(), std::string_view(labels[b]));
  });
  std::unordered_map<std::string, std::vector<std::size_t>> words;
  for (const std::size_t label : common_first) {
    words[spelling_key(labels[label])].push_back(label);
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

/// Gives each rare spelling the label of the common one, and says so. True if there was any.
inline bool join_spellings(SourceColumn& source, std::vector<std::string>& notices) {
  const std::vector<std::size_t> main = main_spellings(source);
  std::vector<std::string> kept;
  std::vector<std::size_t> positions(main.size());
  std::vector<std::string> joined;
  std::vector<std::string> apart;
  std::unordered_map<std::string, std::size_t> first_spelling;
  for (std::size_t i = 0; i < main.size(); ++i) {
    const std::string& label = source.labels[i];
    if (main[i] != i) {
      joined.push_back(in_quotes(label) + " as " + in_quotes(source.labels[main[i]]));
      continue;
    }
    positions[i] = kept.size();
    kept.push_back(label);
    if (const auto [other, is_new] = first_spelling.emplace(spelling_key(label), i); !is_new) {
      apart.push_back(in_quotes(source.labels[other->second]) + " from " + in_quotes(label));
    }
  }
  for (double& value : source.values) {
    if (!std::isnan(value)) {
      value = static_cast<double>(positions[main[static_cast<std::size_t>(value)]]);
    }
  }
  source.labels = std::move(kept);
  if (!joined.empty()) {
    notices.push_back("In " + in_quotes(source.name) + ", read " + first_few(joined) + '.');
  }
  if (!apart.empty()) {
    notices.push_back("In " + in_quotes(source.name) + ", kept apart " + first_few(apart) +
                      ". If they mean the same, spell them alike.");
  }
  return !joined.empty();
}

/// By value if all are numbers, and otherwise as text.
inline void sort_labels(std::vector<std::string>& labels) {
  std::ranges::sort(labels);
  if (std::ranges::all_of(labels,
                          [](const auto& label) { return parse_plain(label).has_value(); })) {
    std::ranges::stable_sort(labels, {}, parse_plain);
  }
}

/// One category for each label, up to `max_categories`.
inline Column categories_of(const SourceColumn& source, std::vector<std::string>& notices) {
  Column column{source.name, source.labels};
  if (source.labels.size() <= max_categories) {
    sort_labels(column.categories);
    return column;
  }
  const std::vector<std::size_t> counts = label_counts(source);
  std::vector<std::size_t> common_first(counts.size());
  std::iota(common_first.begin(), common_first.end(), 0);
  std::ranges::sort(common_first, [&](std::size_t a, std::size_t b) {
    return counts[a] != counts[b] ? counts[a] > counts[b] : source.labels[a] < source.labels[b];
  });
  column.categories.clear();
  std::size_t pooled_rows = 0;
  for (const std::size_t label : common_first) {
    const bool is_pooled = column.categories.size() + 1 == max_categories;
    (is_pooled ? column.pooled : column.categories).push_back(source.labels[label]);
    pooled_rows += is_pooled ? counts[label] : 0;
  }
  sort_labels(column.categories);
  std::string pool = "(other)";
  while (std::ranges::count(source.labels, pool) > 0) {
    pool = text('(', pool, ')');
  }
  column.categories.push_back(pool);
  notices.push_back(text(in_quotes(source.name), " has ", source.labels.size(),
                         " categories, more than the limit of ", max_categories, ". The ",
                         column.pooled.size(), " rarest (", counted(pooled_rows, "row"),
                         ") are pooled into one."));
  return column;
}

}  // namespace bpnn::detail
