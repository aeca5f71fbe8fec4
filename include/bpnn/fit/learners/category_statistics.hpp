#pragma once

#include <bit>
#include <bpnn/data/additive_model.hpp>
#include <bpnn/fit/learners/encoding_plan.hpp>
#include <map>
#include <mutex>

namespace bpnn::detail {

/// Target encoding with cross-fitting. Each category gets its effect in an `AdditiveModel`, its own
/// shrunken mean of the target, and the logarithm of its count. Each word gets its effect.
class StatisticsFit {
 public:
  StatisticsFit(const Split& split, const EncodingPlan& plan)
      : split_(split), is_small_(plan.embedding_room.has_value()) {
    for (const auto& span : split.data.columns()) {
      for (const PositionTerm& term :
           plan.uses(span) ? position_terms(span) : std::vector<PositionTerm>{}) {
        terms_.push_back(term);
        positions_ += term.size;
      }
    }
    targets_ = additive_targets(
        split.data, split.training, plan.task.log_outputs(),
        std::clamp<std::size_t>(tuning::most_effect_values / positions_, 1, tuning::most_effects));
    if (plan.embedding_room) {
      std::size_t room = *plan.embedding_room / targets_.size();
      for (std::size_t t = 0; t < terms_.size(); ++t) {
        room -= terms_[t].size = std::min(terms_[t].size, room / (terms_.size() - t));
      }
      std::erase_if(terms_, [](const PositionTerm& term) { return term.size == 0; });
    }
  }

  /// Whether the results of all folds would take much memory.
  bool is_large() const { return positions_ * targets_.size() > tuning::most_effect_values / 4; }

  /// The same for equal problems, which the candidates of one fold have.
  std::uint64_t fingerprint() const {
    std::uint64_t all = is_small_ ? 1 : 0;
    const auto mix = [&](std::uint64_t value) { all = Random(all, value).bits(); };
    for (const PositionTerm& term : terms_) {
      mix(term.input);
      mix(term.size);
    }
    for (const std::vector<double>& values : targets_) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        mix(split_.training[i] ^ std::bit_cast<std::uint64_t>(values[i]));
      }
    }
    return all;
  }

  CategoryStatistics run() const {
    const std::size_t part_count = terms_.empty() ? 0 : tuning::statistics_parts;
    CategoryStatistics result{std::vector(part_count + 1, blank_embeddings()),
                              std::vector(split_.data.rows, static_cast<std::uint8_t>(part_count))};
    if (terms_.empty()) {
      return result;
    }
    const Indices parts = cluster_parts(split_.clusters, split_.training, part_count);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      result.part_of_row[split_.training[i]] = static_cast<std::uint8_t>(parts[i]);
    }
    AdditiveModel model(split_.data, split_.training, parts, terms_);
    for (std::size_t k = 0; k < targets_.size() && split_.control.unhurried().proceed(); ++k) {
      const std::vector<double> rest = model.without_linear_part(targets_[k]);
      for (std::size_t part = 0; part <= part_count; ++part) {
        split_.control.unhurried().proceed();
        fill(model, k, model.effects(rest, part), model.sums(targets_[k], part),
             result.by_part[part]);
      }
    }
    return result;
  }

 private:
  bool has_means(const PositionTerm& term) const { return !term.has_words && !is_small_; }

  std::vector<Embedding> blank_embeddings() const {
    std::vector<Embedding> all;
    for (const PositionTerm& term : terms_) {
      const std::size_t width = has_means(term) ? 2 * targets_.size() + 1 : targets_.size();
      all.push_back({term.input, term.count, width, std::vector<double>(term.size * width)});
    }
    return all;
  }

  void fill(const AdditiveModel& model, std::size_t k, const std::vector<double>& effects,
            const std::vector<CategorySums>& sums, std::vector<Embedding>& embeddings) const {
    // More digits would only swell the model file.
    const auto rounded = [](double value) { return std::round(1e4 * value) / 1e4; };
    for (std::size_t t = 0; t < terms_.size(); ++t) {
      const double prior_weight = sums[t].prior_weight();
      for (std::size_t position = 0; position < terms_[t].size; ++position) {
        double* const row = &embeddings[t].values[position * embeddings[t].width];
        row[k] = rounded(effects[model.first_of(t) + position]);
        if (has_means(terms_[t])) {
          row[targets_.size() + k] = rounded(sums[t].mean(position, prior_weight));
          row[2 * targets_.size()] = rounded(std::log1p(sums[t].weight(position)));
        }
      }
    }
  }

  const Split& split_;
  bool is_small_;
  std::size_t positions_ = 1;
  std::vector<PositionTerm> terms_;
  std::vector<std::vector<double>> targets_;
};

/// A source that fits each small problem once, however many candidates and threads ask.
inline StatisticsSource shared_statistics() {
  struct Entry {
    std::mutex mutex;
    std::shared_ptr<const CategoryStatistics> result;
  };
  struct Store {
    std::mutex mutex;
    std::map<std::uint64_t, Entry> entries;
  };
  return [store = std::make_shared<Store>()](const Split& split, const EncodingPlan& plan) {
    const StatisticsFit fit(split, plan);
    if (fit.is_large()) {
      return std::make_shared<const CategoryStatistics>(fit.run());
    }
    const std::uint64_t key = fit.fingerprint();
    std::unique_lock lock(store->mutex);
    Entry& entry = store->entries[key];
    lock.unlock();
    const std::scoped_lock own(entry.mutex);
    if (!entry.result) {
      entry.result = std::make_shared<const CategoryStatistics>(fit.run());
    }
    return entry.result;
  };
}

}  // namespace bpnn::detail
