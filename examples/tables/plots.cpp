#include "plots.hpp"

#include <bpnn/bpnn.hpp>
#include <bpnn/io/files.hpp>
#include <random>

#include "panels.hpp"
#include "png_mark.hpp"

namespace example {
namespace {

// What one picture can show legibly.
constexpr std::size_t most_targets = 3;
constexpr std::size_t most_curves = 6;

/// Adds the `count` effects that move the outputs most. They share one vertical range, so that a
/// small effect looks small.
void add_effects(std::vector<Panel>& panels, const std::vector<bpnn::Effect>& effects,
                 std::size_t count, const std::vector<std::size_t>& outputs,
                 const bpnn::Dataset& data) {
  std::vector<double> strengths(effects.size());
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (std::size_t e = 0; e < effects.size(); ++e) {
    for (const std::size_t output : outputs) {
      const auto ends = std::ranges::minmax(curve_of(effects[e], output));
      strengths[e] += ends.max - ends.min;
      low = std::min(low, ends.min);
      high = std::max(high, ends.max);
    }
  }
  std::vector<std::size_t> shown = largest(strengths, count);
  std::ranges::sort(shown);  // back into the order of importance
  const double margin = high > low ? (high - low) / 20 : 1 + std::abs(low) / 20;
  for (const std::size_t e : shown) {
    panels.push_back(effect_panel(effects[e], outputs, data));
    panels.back().axes.y_range = {low - margin, high + margin};
  }
}

/// Enough rows to show the effects to about 1% of the predictions' spread. Each is drawn from its
/// own stretch of the table, since even steps might meet only one store or weekday.
bpnn::Dataset thinned(const bpnn::Dataset& data) {
  constexpr std::size_t enough_rows = 10'000;
  const std::size_t step = (data.rows() + enough_rows - 1) / enough_rows;
  std::minstd_rand random;
  std::vector<std::size_t> rows;
  for (std::size_t first = 0; first < data.rows(); first += step) {
    rows.push_back(first + random() % std::min(step, data.rows() - first));
  }
  const auto drawn = [&](const bpnn::Array<double>& all) {
    auto part = bpnn::Array<double>::from_shape({rows.size(), all.shape(1)});
    for (std::size_t r = 0; r < rows.size(); ++r) {
      std::copy_n(&all(rows[r], 0), all.shape(1), &part(r, 0));
    }
    return part;
  };
  bpnn::Dataset part{data.schema, drawn(data.inputs), drawn(data.targets)};
  for (std::size_t r = 0; r < rows.size() && !data.weights.empty(); ++r) {
    part.weights.push_back(data.weights[rows[r]]);
  }
  return part;
}

std::vector<bpnn::Effect> leading_effects(const bpnn::Fit& fit, const bpnn::Dataset& data,
                                          std::size_t most) {
  const bpnn::Dataset rows = thinned(data);
  std::vector<bpnn::Effect> effects;
  for (const auto& entry : fit.summary.importance.columns) {
    if (effects.size() == most) {
      break;
    }
    if (bpnn::Effect effect = bpnn::partial_dependence(fit.model, rows, entry.column);
        effect.outputs.size() > 0) {
      effects.push_back(std::move(effect));
    }
  }
  return effects;
}

/// Of two classes the second, and of more those whose probabilities move most.
std::vector<std::size_t> shown_classes(const std::vector<bpnn::Effect>& effects,
                                       std::size_t classes) {
  if (classes == 2) {
    return {1};
  }
  std::vector<double> total(classes);
  for (const bpnn::Effect& effect : effects) {
    for (std::size_t k = 0; k < classes; ++k) {
      const auto ends = std::ranges::minmax(curve_of(effect, k));
      total[k] += ends.max - ends.min;
    }
  }
  std::vector<std::size_t> shown = largest(total, most_curves);
  std::ranges::sort(shown);
  return shown;
}

}  // namespace

void draw_plots(const std::filesystem::path& path, const bpnn::Fit& fit,
                const bpnn::Dataset& data) {
  if (std::filesystem::exists(std::filesystem::symlink_status(path)) && !is_our_picture(path)) {
    throw std::runtime_error(path.string() + " exists, and fit_table did not draw it");
  }
  // One target gets two rows of three panels. Several get a row of four each, for which their own
  // leading columns are picked from a longer list.
  const std::size_t targets = std::min(data.targets.shape(1), most_targets);
  const std::size_t effects_each = (targets == 1 ? 5 : 3) - (fit.summary.series ? 1 : 0);
  const std::vector<bpnn::Effect> effects = leading_effects(fit, data, targets * effects_each);
  std::vector<Panel> panels;
  if (const auto& classes = fit.summary.held_out.classes) {
    panels.push_back(confusion_panel(*classes));
    const std::vector<std::size_t> shown = shown_classes(effects, fit.model.outputs());
    if (fit.summary.series) {
      panels.push_back(series_panel(fit, data, shown[0]));
    }
    add_effects(panels, effects, effects_each, shown, data);
  } else {
    for (std::size_t k = 0; k < targets; ++k) {
      panels.push_back(held_out_panel(fit.summary, data, k));
      if (fit.summary.series) {
        panels.push_back(series_panel(fit, data, k));
      }
      add_effects(panels, effects, effects_each, {k}, data);
    }
  }
  const std::size_t columns = targets > 1          ? panels.size() / targets
                              : panels.size() == 4 ? 2
                                                   : std::min<std::size_t>(3, panels.size());
  std::optional<std::string> picture = draw_panels(panels, columns);
  if (!picture) {
    throw std::runtime_error("gnuplot is not installed");
  }
  bpnn::replace_file(path, picture->insert(png_header_bytes, png_mark));
}

}  // namespace example
