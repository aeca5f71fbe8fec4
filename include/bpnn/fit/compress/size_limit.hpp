#pragma once

#include <bpnn/fit/compress/distillation.hpp>
#include <bpnn/fit/search/recipes.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/fit/uncertainty/ranges.hpp>

namespace bpnn::detail {

/// How many groups have offsets. Under a size limit, only the commonest may.
inline std::size_t groups_with_offsets(const DatasetView& data, const FitOptions& options) {
  const auto column = data.column_for(Column::Role::group);
  const std::size_t groups = column ? data.schema->inputs[*column].categories.size() : 0;
  return options.max_parameters == 0
             ? groups
             : std::min(groups, options.max_parameters / tuning::parameters_for_each_embedded /
                                    data.outputs());
}

/// The numbers that they store, with the narrowing of the intervals.
inline std::size_t offsets_size(const DatasetView& data, const FitOptions& options) {
  const std::size_t groups = groups_with_offsets(data, options);
  return groups == 0 ? 0 : (groups + 1) * data.outputs();
}

/// Lists candidates that make a whole model of at most `max_parameters` numbers.
class SizeLimit {
 public:
  /// Throws if not even a linear model, or the user's layers, would fit.
  SizeLimit(const DatasetView& data, const Folds& folds, const FitOptions& options,
            const Engines& engines)
      : data_(data),
        folds_(folds),
        options_(options),
        recipes_(data, folds, options, engines),
        most_(options.max_parameters) {
    ModelParts bare{data.inputs, data.outputs(), {}};
    for (const auto& span : data.columns()) {
      bare.domain.push_back(blank_domain(span));
    }
    recipes_.limit_embeddings(options.max_parameters / tuning::parameters_for_each_embedded);
    bare.uncertainty.outputs.assign(recipes_.task().is_classes() ? 0 : data.outputs(),
                                    {.worth = std::vector<double>(bare.domain.size())});
    bare.bounds = options.bounds;
    overhead_ = bare.parameter_count() + offsets_size(data, options);
    const std::size_t least =
        size_of(encoder_size(recipes_.plain_plan()), options.layers.value_or(Indices{}));
    if (least > options.max_parameters) {
      reject("max_parameters: expected at least ", least, ", which ",
             options.layers ? "these layers need" : "a linear model needs",
             " for this data with its scaling and ranges, got ", options.max_parameters,
             "; raise the limit, or use fewer ", options.layers ? "units" : "columns");
    }
  }

  /// Of a model of these members, without the intervals' networks.
  std::size_t size_of(const std::vector<Member>& members) const {
    std::size_t count = overhead_;
    for (const Member& member : members) {
      count += member.parameter_count();
    }
    return count;
  }

  /// Whether these members fit with room to spare for the intervals' networks.
  bool holds(const std::vector<Member>& members) const {
    return size_of(members) + noise_reserve() <= most_;
  }

  /// A limit that leaves these members half of their size. Embeddings keep their room, so that the
  /// linear model stays the same.
  SizeLimit halving(const std::vector<Member>& members) const {
    SizeLimit half = *this;
    half.most_ = (size_of(members) + overhead_) / 2;
    return half;
  }

  bool holds_linear_model() const {
    return size_of(encoder_size(recipes_.plain_plan()), {}) <= most_;
  }

  /// The first is the linear baseline. The `teacher` must outlive the candidates.
  std::vector<Candidate> candidates(const Selection& teacher) const {
    std::vector<Candidate> all{baseline()};
    for (auto& [form, candidate] : each_kind(teacher)) {
      if (candidate) {
        (form == Form::deep ? all.back().refinements : all).push_back(std::move(*candidate));
      }
    }
    return all;
  }

  /// The baseline and, if it fits, the kind of candidate that was `chosen` under a `larger` limit.
  /// If that was halved already, the data are simple, and shallow solvers are tried again: they
  /// stay accurate at sizes where students fail.
  std::vector<Candidate> candidates_like(const Selection& chosen, const SizeLimit& larger,
                                         const Selection& teacher) const {
    const std::vector<Kind> before = larger.each_kind(teacher);
    std::vector<Kind> now = each_kind(teacher);
    std::vector<Candidate> all{baseline()};
    const auto was_chosen = [&](std::size_t k) {
      return k < before.size() && before[k].candidate &&
             before[k].candidate->name == chosen.ingredients.front().candidate.name;
    };
    for (std::size_t k = 0; k < now.size(); ++k) {
      const bool is_recalled =
          now[k].form == Form::shallow &&
          (larger.most_ < options_.max_parameters || (was_chosen(k + 1) && !now[k + 1].candidate));
      if (now[k].candidate && (was_chosen(k) || is_recalled)) {
        all.push_back(std::move(*now[k].candidate));
      }
    }
    return all;
  }

 private:
  struct EncoderSize {
    std::size_t features;
    std::size_t parameters;
  };

  enum class Form { shallow, deep, student };  // a deep solver refines the shallow one before it

  struct Kind {
    Form form;
    std::optional<Candidate> candidate{};  // unless none fits
  };

  Candidate baseline() const {
    Candidate linear = recipes_.linear(recipes_.plain_plan(), false);
    linear.prior = options_.layers ? 0 : linear.prior;
    return linear;
  }

  /// The largest candidate of each kind. The kinds are the same under every limit.
  std::vector<Kind> each_kind(const Selection& teacher) const {
    const std::vector<EncodingPlan> plans = recipes_.plans();
    std::vector<Kind> all;
    for (const EncodingPlan& plan : plans) {
      if (options_.method != Method::adam) {
        add_solvers(plan, all);
      }
    }
    if (options_.method == Method::automatic || options_.method == Method::adam) {
      // A student keeps its teacher's scale, so that a positive target stays positive.
      const bool logarithmic = !Task::of(data_, teacher.members).log_outputs().empty();
      add_students(logarithmic && fits(plans.back()) ? plans.back() : plans.front(), teacher, all);
    }
    return all;
  }

  /// A fold's encoder is never larger than that of all rows, and scaling is counted even where it
  /// happens to change nothing.
  EncoderSize encoder_size(const EncodingPlan& plan) const {
    const Split all{data_, folds_.shuffled_rows(), {}, folds_.clusters().of_rows(), 1};
    Encoder encoder = Features(all, plan).encoder();
    for (const auto& span : data_.columns()) {
      for (InputEncoding& encoding : encoder.inputs) {
        const bool is_scaled = span.is_quantity() && encoding.input - span.first < span.count();
        encoding.centre = is_scaled ? 1 : encoding.centre;
      }
    }
    for (TargetEncoding& target : encoder.targets) {
      target.offset = recipes_.task().is_classes() ? 0 : 1;
    }
    return {encoder.features(), encoder.parameter_count()};
  }

  std::size_t size_of(const EncoderSize& encoder, const Indices& hidden) const {
    return overhead_ + encoder.parameters +
           topology_of(encoder.features, hidden, data_.outputs()).parameters();
  }

  bool fits(const EncodingPlan& plan) const {
    return size_of(encoder_size(plan), options_.layers.value_or(Indices{})) <= most_;
  }

  /// Room for the smallest noise network, unless that would be over a tenth of the limit.
  std::size_t noise_reserve() const {
    const std::size_t outputs = data_.outputs();
    const std::size_t size =
        Topology{outputs, tuning::small_noise_units, outputs}.parameters() + 5 * outputs;
    return recipes_.task().is_classes() || 10 * size > most_ ? 0 : size;
  }

  /// The widest `depth` hidden layers that fit and have at most `most_weights`, if any do.
  std::optional<Indices> widest(const EncodingPlan& plan, std::size_t depth,
                                std::size_t most_weights) const {
    const EncoderSize encoder = encoder_size(plan);
    if (options_.layers) {
      return depth == 1 && fits(plan) ? options_.layers : std::nullopt;
    }
    std::optional<Indices> best;
    Indices hidden(depth, depth == 1 ? 1 : 3);
    for (std::size_t turn = 0;
         size_of(encoder, hidden) + noise_reserve() <= most_ &&
         topology_of(encoder.features, hidden, data_.outputs()).parameters() <= most_weights;
         ++hidden[depth - 1 - turn++ % depth]) {
      best = hidden;
    }
    return best;
  }

  void add_solvers(const EncodingPlan& plan, std::vector<Kind>& all) const {
    const std::size_t usual =
        topology_of(recipes_.profile().width, recipes_.shallow_layers(), data_.outputs())
            .parameters();
    const auto shallow = widest(plan, 1, usual);
    const auto deep = shallow ? widest(plan, 2, tuning::deep_weights) : std::nullopt;
    all.push_back(
        {Form::shallow, shallow ? std::optional(recipes_.solver(plan, *shallow)) : std::nullopt});
    all.push_back({Form::deep, deep ? std::optional(recipes_.solver(plan, *deep)) : std::nullopt});
  }

  /// Lookups and layers compete for the room, so several divisions of it are tried.
  void add_students(const EncodingPlan& plan, const Selection& teacher,
                    std::vector<Kind>& all) const {
    EncodingPlan only_numbers = plan;
    only_numbers.embedding_room = 0;
    const std::size_t numbers = std::max<std::size_t>(1, encoder_size(only_numbers).parameters / 2);
    for (const auto& [lookup_share, width] :
         {std::pair(0.0, 1), std::pair(0.2, 1), std::pair(0.35, 1), std::pair(0.3, 2)}) {
      Kind& kind = all.emplace_back(Kind{Form::student});
      const double knots =
          lookup_share * static_cast<double>(most_) / static_cast<double>(numbers * (1 + width));
      StochasticRecipe recipe = recipes_.adam_recipe(plan);
      recipe.settings.muon_rate = recipes_.main_recipe(plan).settings.muon_rate;
      recipe.plan.lookup_width = width;
      recipe.plan.segments = std::min(recipe.plan.segments, static_cast<std::size_t>(knots));
      if (lookup_share > 0 && recipe.plan.segments < 3) {
        continue;
      }
      auto hidden = widest(recipe.plan, 2, tuning::most_student_weights);
      hidden = hidden ? hidden : widest(recipe.plan, 1, tuning::most_student_weights);
      if (hidden) {
        recipe.hidden = *hidden;
        const std::string remark =
            lookup_share > 0 ? text(" of ", recipe.plan.segments + 1, " knots and width ", width)
                             : "";
        kind.candidate =
            distilled(recipes_.stochastic(recipe, remark), recipe, teacher, most_ - overhead_);
      }
    }
  }

  const DatasetView& data_;
  const Folds& folds_;
  const FitOptions& options_;
  Recipes recipes_;
  std::size_t most_;
  std::size_t overhead_ = 0;  // ranges and calibration
};

}  // namespace bpnn::detail
