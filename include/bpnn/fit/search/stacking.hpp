#pragma once

#include <bpnn/fit/validation/out_of_fold.hpp>
#include <bpnn/kernels/vectors.hpp>

namespace bpnn::detail {

/// The one rule that weighs candidates: stacked regression (Breiman, 1996), drawn towards a prior.
/// It finds the shares w, none negative and summing to 1, with the least
///
///     relative squared error of the blend + sum of w^2 / (prior * effective rows),
///
/// so that the priors decide where the rows cannot tell. A candidate is dropped if that sum would
/// rise by less than its price without it.
class Stacking {
 public:
  struct Entrant {
    OutOfFold held_out;  // on the same folds as the others'
    double prior;
    double price = 0;
    /// The share of its squared error that the model will lose by averaging its networks, where
    /// each held-out row had only one.
    double averaging = 0;
    double doubt = 0;  // the share by which its squared error is taken to be smaller
  };

  Stacking(const std::vector<Entrant>& entrants, const Task& task)
      : count_(entrants.size()), products_(count_ * count_) {
    const std::vector<std::vector<double>> residuals = relative_residuals(entrants, task);
    for (std::size_t a = 0; a < count_; ++a) {
      for (std::size_t b = 0; b <= a; ++b) {
        product(a, b) = product(b, a) = inner<double>(residuals[a], residuals[b]);
      }
      errors_.push_back(product(a, a));
      prices_.push_back(entrants[a].price);
    }
    const std::size_t best = ranking(errors_).front();
    const double rows = telling_rows(entrants[best].held_out, task);
    const std::vector<double> averaging = believable_averaging(entrants);
    for (std::size_t c = 0; c < count_; ++c) {
      for (std::size_t other = 0; other < count_; ++other) {
        product(c, other) *= std::sqrt((1 - entrants[c].doubt) * (1 - entrants[other].doubt));
      }
      product(c, c) =
          product(c, c) * (1 - averaging[c]) + errors_[best] / (entrants[c].prior * rows);
    }
  }

  /// Each entrant's own squared error, in a common unit.
  const std::vector<double>& errors() const { return errors_; }

  /// At `most` this many are above zero.
  std::vector<double> shares(std::size_t most) const {
    Indices kept = first_indices(count_);
    if (most == 1) {
      kept = {*std::ranges::min_element(kept, {}, [&](std::size_t c) { return product(c, c); })};
    }
    std::vector<double> best = solve(kept);
    while (kept.size() > 1) {
      std::vector<double> worths;  // of each, over its price
      for (const std::size_t c : kept) {
        Indices others = kept;
        std::erase(others, c);
        const bool leads = best[c] == std::ranges::max(best);
        worths.push_back(leads          ? std::numeric_limits<double>::infinity()
                         : best[c] == 0 ? -1
                                        : (cost(solve(others)) / cost(best) - 1) / prices_[c]);
      }
      const std::size_t weakest = ranking(worths).front();
      if (worths[weakest] > 1 && kept.size() <= most) {
        break;
      }
      kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(weakest));
      best = solve(kept);
    }
    return best;
  }

 private:
  /// Times the root of each row's weight. Each numeric target is measured against the best that any
  /// entrant does on it, so that a noisy one does not decide for a precise one.
  static std::vector<std::vector<double>> relative_residuals(const std::vector<Entrant>& entrants,
                                                             const Task& task) {
    const OutOfFold& rows = entrants.front().held_out;
    const std::size_t width = rows.width();
    const std::size_t targets = task.is_classes() ? 1 : width;
    std::vector<std::vector<double>> all;
    std::vector<double> least(targets, std::numeric_limits<double>::infinity());
    Indices best(targets);
    for (const Entrant& entrant : entrants) {
      std::vector<double>& residuals = all.emplace_back(entrant.held_out.residuals(task));
      std::vector<double> squares(targets, 1e-100);  // so that an exact fit has a unit too
      for (std::size_t at = 0; at < residuals.size(); ++at) {
        squares[at % targets] += rows.weight(at / width) * residuals[at] * residuals[at];
      }
      for (std::size_t k = 0; k < targets; ++k) {
        best[k] = squares[k] < least[k] ? all.size() - 1 : best[k];
        least[k] = std::min(least[k], squares[k]);
      }
    }
    for (std::size_t at = 0; at < rows.predictions().size(); ++at) {
      const double leading = all[best[at % targets]][at];
      const double factor = std::sqrt(rows.weight(at / width) / least[at % targets]);
      for (std::vector<double>& residuals : all) {
        residuals[at] =
            factor * task.residual_in_blend(rows.data().fitted[at % width], residuals[at], leading);
      }
    }
    return all;
  }

  /// The effective rows, and fewer still where a few hold most of the loss, as with a rare class.
  static double telling_rows(const OutOfFold& held_out, const Task& task) {
    const Moments losses = held_out.moments(held_out.losses(task));
    return std::fmax(
        1, held_out.effective_rows(task) * std::pow(losses.mean() / losses.root_mean_square(), 2));
  }

  /// Networks differ more on the rows that they trained on, where that is measured, than on new
  /// ones. So two entrants are together credited with at most half of what their held-out
  /// predictions differ by, since the rest may be bias.
  std::vector<double> believable_averaging(const std::vector<Entrant>& entrants) const {
    std::vector<double> shares;
    for (std::size_t a = 0; a < count_; ++a) {
      double factor = 1;
      for (std::size_t b = 0; b < count_; ++b) {
        const double claimed =
            entrants[a].averaging * errors_[a] + entrants[b].averaging * errors_[b];
        factor = a == b ? factor
                        : std::fmin(factor,
                                    (errors_[a] - 2 * product(a, b) + errors_[b]) / (2 * claimed));
      }
      shares.push_back(std::max(factor, 0.0) * entrants[a].averaging);
    }
    return shares;
  }

  double& product(std::size_t a, std::size_t b) { return products_[a * count_ + b]; }
  double product(std::size_t a, std::size_t b) const { return products_[a * count_ + b]; }

  double cost(const std::vector<double>& shares) const {
    double total = std::numeric_limits<double>::min();
    for (std::size_t i = 0; i < products_.size(); ++i) {
      total += shares[i / count_] * shares[i % count_] * products_[i];
    }
    return total;
  }

  /// Coordinate descent from the best one: it moves the best amount from one to another, pair by
  /// pair.
  std::vector<double> solve(const Indices& among) const {
    constexpr std::size_t sweeps = 30;
    std::vector<double> shares(count_);
    shares[*std::ranges::min_element(among, {}, [&](std::size_t c) { return product(c, c); })] = 1;
    for (std::size_t turn = 0; turn < sweeps * among.size() * among.size(); ++turn) {
      const std::size_t from = among[turn % among.size()];
      const std::size_t to = among[turn / among.size() % among.size()];
      const double curvature = product(to, to) - 2 * product(to, from) + product(from, from);
      double slope = 0;
      for (const std::size_t c : among) {
        slope += shares[c] * (product(from, c) - product(to, c));
      }
      const double moved =
          curvature > 0 ? std::clamp(slope / curvature, -shares[to], shares[from]) : 0;
      shares[from] -= moved;
      shares[to] += moved;
    }
    return shares;
  }

  std::size_t count_;
  std::vector<double> products_;  // of the residuals, with the prior's term on the diagonal
  std::vector<double> errors_;
  std::vector<double> prices_;
};

}  // namespace bpnn::detail
