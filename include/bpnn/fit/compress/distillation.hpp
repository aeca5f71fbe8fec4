#pragma once

#include <bpnn/fit/learners/stochastic.hpp>
#include <bpnn/fit/search/selection.hpp>
#include <bpnn/fit/tuning.hpp>

namespace bpnn::detail {

/// Makes new rows near the training rows, in the manner of MUNGE (Buciluă, Caruana and
/// Niculescu-Mizil, 2006): each takes some of its columns from a similar row, or from between them.
class RowMixer {
 public:
  RowMixer(const DatasetView& data, std::span<const std::size_t> rows, std::uint64_t seed)
      : data_(data), rows_(rows), columns_(data.columns()), random_(seed, 2) {
    for (const auto& span : columns_) {
      const ColumnSample sample(data.x + span.first, data.inputs, rows);
      const double unit = !span.is_quantity() || sample.is_constant() ? 1 : sample.deviation();
      factors_.push_back(1 / unit);
      factors_.resize(span.first + span.count(), span.column.has_positions() ? 0 : 1);
      limits_.resize(factors_.size(),
                     span.column.has_positions() ? 1.0 : std::numeric_limits<double>::max());
      continuous_.push_back(span.column.is_number() && span.count() == 1 &&
                            sample.knots(tuning::most_mixing_levels).size() >
                                tuning::most_mixing_levels);
    }
  }

  void mix(std::size_t row, double* out) {
    const double* const other = data_.row(neighbour_of(row));
    std::copy_n(data_.row(row), data_.inputs, out);
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      const std::size_t first = columns_[c].first;
      if (continuous_[c] && !std::isnan(out[first] + other[first])) {
        out[first] = std::lerp(out[first], other[first], tuning::furthest_mix * random_.uniform());
      } else if (random_.uniform() < tuning::swap_chance) {
        std::copy_n(other + first, columns_[c].count(), out + first);
      }
    }
  }

 private:
  /// The nearest of a few random rows, which is near enough and takes constant time.
  std::size_t neighbour_of(std::size_t row) {
    std::size_t best = row;
    double least = std::numeric_limits<double>::infinity();
    for (int tries = 0; tries < tuning::neighbour_tries; ++tries) {
      const std::size_t other = rows_[random_.below(rows_.size())];
      double distance = 0;
      for (std::size_t i = 0; i < data_.inputs; ++i) {
        const double step = (data_.row(row)[i] - data_.row(other)[i]) * factors_[i];
        distance +=
            std::isnan(step) ? (factors_[i] > 0 ? 1 : 0) : std::min(step * step, limits_[i]);
      }
      if (other != row && distance < least) {
        least = distance;
        best = other;
      }
    }
    return best;
  }

  const DatasetView& data_;
  std::span<const std::size_t> rows_;
  std::vector<DatasetView::ColumnSpan> columns_;
  std::vector<double> factors_;  // for each input
  std::vector<double> limits_;   // of its squared distance, since positions only differ or not
  std::vector<bool> continuous_;
  Random random_;
};

/// Trains on the `teacher`'s predictions for the training rows and for many mixed ones. They are
/// free of noise, so a small network can spend all its weights on the signal. Held-out rows keep
/// their real targets. The network stores at most `room` numbers.
inline Trained train_on_teacher(StochasticRecipe recipe, std::span<const Member> teacher,
                                std::size_t room, const Split& split) {
  const DatasetView& data = split.data;
  const std::size_t real = std::min<std::size_t>(split.training.size(), tuning::most_student_rows);
  const std::size_t count =
      real + (split.control.proceed() ? std::max(real, tuning::least_mixed_rows) : 0);
  const std::size_t total = count + split.held_out.size();
  std::vector<double> x(total * data.inputs);
  std::vector<double> y(total * data.outputs());
  std::vector<double> weights(total);
  Indices clusters(std::max(total, data.rows));
  RowMixer mixer(data, split.training, split.seed);
  for (std::size_t i = 0; i < total; ++i) {
    const std::size_t row = i < count ? split.training[i % real] : split.held_out[i - count];
    weights[i] = data.weight(row);
    clusters[i] = split.clusters[row];
    if (i >= real && i < count) {
      mixer.mix(row, &x[i * data.inputs]);
    } else {
      std::copy_n(data.row(row), data.inputs, &x[i * data.inputs]);
    }
    for (std::size_t k = 0; k < data.outputs(); ++k) {
      y[i * data.outputs() + k] = data.target(row, k);
    }
  }
  Ensemble(teacher, data.inputs, data.outputs()).predict(x.data(), count, y.data());

  const DatasetView taught{data.schema, x.data(),       y.data(),  total,
                           data.inputs, data.outputs(), weights,   {},
                           {},          data.fitted,    data.trend};
  Indices rows = first_indices(total);
  Random(split.seed, 3).permutation(std::span(rows).first(count));
  const Split lesson{taught,
                     std::span(rows).first(count),
                     std::span(rows).subspan(count),
                     clusters,
                     split.fold,
                     split.seed,
                     0,
                     split.control};
  // Mixed rows have more distinct values than the real ones, by which the lookups were sized.
  for (; recipe.plan.segments > 0; --recipe.plan.segments) {
    const Encoder encoder = Features(lesson, recipe.plan).encoder();
    const Topology topology = topology_of(encoder.features(), recipe.hidden, data.outputs());
    if (encoder.parameter_count() + topology.parameters() <= room) {
      break;
    }
  }
  // With no noise to overfit, it trains longer and with next to no regularisation.
  const bool by_muon = recipe.settings.muon_rate > 0;
  recipe.steps *= by_muon ? 2 : 3;
  recipe.batch = 128;
  recipe.settings = {.rate = 0.012,
                     .decay = 0.005,
                     .sparsity = 0,
                     .weight_decay = recipe.settings.weight_decay,
                     .muon_rate = by_muon ? 0.02 : 0};
  recipe.stops_early = false;
  return StochasticTraining(recipe, lesson).run();
}

/// A fold's teacher stopped early on that fold, and so fits it better than new rows. Its student
/// inherits that. This moves the student's `predictions` as far as the teacher's honest ones lie
/// from those that it taught by.
inline void remove_flattery(const Task& task, const Selection& teacher, const Split& split,
                            std::vector<double>& predictions) {
  const Indices& outputs = split.data.fitted;
  const std::vector<double> flattered =
      predict_rows(teacher.fold_members[split.fold], split.data, split.held_out);
  std::vector<double> honest(outputs.size());
  const std::size_t start = teacher.held_out.start_of(split.fold);
  for (std::size_t i = 0; i < split.held_out.size(); ++i) {
    gather(&teacher.held_out.predicted(start + i, 0), 1, outputs, honest.data());
    task.move_like(std::span(predictions).subspan(i * outputs.size(), outputs.size()), outputs,
                   &flattered[i * outputs.size()], honest.data());
  }
}

/// The candidate as a student (distillation). In a fold, its teacher has not seen that fold.
inline Candidate distilled(Candidate candidate, const StochasticRecipe& recipe,
                           const Selection& teacher, std::size_t room) {
  candidate.name += ", distilled";
  candidate.train = [recipe, &teacher, room](const Split& split) {
    if (split.held_out.empty()) {
      return train_on_teacher(recipe, teacher.members, room, split);
    }
    Trained trained = train_on_teacher(recipe, teacher.fold_members[split.fold], room, split);
    remove_flattery(recipe.plan.task, teacher, split, trained.predictions);
    return trained;
  };
  return candidate;
}

}  // namespace bpnn::detail
