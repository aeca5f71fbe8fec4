#pragma once

#include <bpnn/kernels/vectors.hpp>
#include <bpnn/optimizers/line_search.hpp>
#include <bpnn/optimizers/solver.hpp>
#include <string_view>
#include <vector>

namespace bpnn {

namespace detail {

/// The state is the number of pairs held and the place of the next, then the pairs themselves: a
/// change of the parameters, and the change of the gradient that came with it.
template <class Real>
class LbfgsIteration {
 public:
  LbfgsIteration(Objective<Real>& objective, std::span<Real> parameters, std::span<Real> state)
      : objective_(objective),
        parameters_(parameters),
        state_(state),
        memory_((state.size() - 2) / (2 * parameters.size())),
        current_(parameters.size()),
        trial_(parameters.size()),
        direction_(parameters.size()),
        alphas_(memory_),
        curvatures_(memory_) {}

  Iteration operator()() {
    // They differ on the first call, or if a callback has changed the weights.
    if (std::isnan(current_.loss) || !std::ranges::equal(parameters_, current_.parameters)) {
      std::ranges::copy(parameters_, current_.parameters.begin());
      evaluate(current_);
    }
    auto pairs = counter(0);
    bool moved = pairs > 0 && advance(pairs);
    if (!moved) {  // the pairs may mislead, so try straight downhill
      pairs = 0;
      moved = advance(pairs);
    }
    if (moved) {
      remember(pairs);
      std::swap(current_, trial_);
      std::ranges::copy(current_.parameters, parameters_.begin());
    }
    return {current_.loss, !moved};
  }

 private:
  struct Point {
    explicit Point(std::size_t size) : parameters(size), gradient(size) {}
    std::vector<Real> parameters;
    std::vector<Real> gradient;
    double loss = std::numeric_limits<double>::quiet_NaN();
    double penalized = 0;
  };

  // Clamped, since the state may have come from a file.
  std::size_t counter(std::size_t index) const {
    return static_cast<std::size_t>(std::clamp<Real>(state_[index], 0, static_cast<Real>(memory_)));
  }

  void evaluate(Point& point) {
    const double decay = objective_.weight_decay();
    point.loss = objective_.value(point.parameters, point.gradient);
    point.penalized = point.loss + decay * inner<Real>(point.parameters, point.parameters) / 2;
    add_scaled<Real>(point.gradient, decay, point.parameters, point.gradient);
  }

  /// `age` 0 is the newest pair, and `memory_ - 1` is the next to be replaced.
  std::size_t place_of(std::size_t age) const { return (counter(1) + memory_ - 1 - age) % memory_; }

  std::span<Real> change(std::size_t age, bool of_gradient) const {
    const std::size_t size = parameters_.size();
    return state_.subspan(2 + (2 * place_of(age) + (of_gradient ? 1 : 0)) * size, size);
  }

  /// The inner product of a pair, which is computed here only if the state came with it.
  double curvature(std::size_t age) {
    double& known = curvatures_[place_of(age)];
    if (known == 0) {
      known = inner<Real>(change(age, false), change(age, true));
    }
    return known;
  }

  /// The two-loop recursion, which applies the inverse Hessian that the pairs imply (Nocedal and
  /// Wright, Numerical Optimization, algorithm 7.4). Returns the first distance to try.
  double choose_direction(std::size_t pairs) {
    std::ranges::transform(current_.gradient, direction_.begin(), std::negate());
    if (pairs == 0) {
      return 1 / std::sqrt(inner<Real>(direction_, direction_));
    }
    for (std::size_t age = 0; age < pairs; ++age) {
      alphas_[age] = inner<Real>(change(age, false), direction_) / curvature(age);
      add_scaled<Real>(direction_, -alphas_[age], change(age, true), direction_);
    }
    const auto scale =
        static_cast<Real>(curvature(0) / inner<Real>(change(0, true), change(0, true)));
    std::ranges::for_each(direction_, [=](Real& value) { value *= scale; });
    for (std::size_t age = pairs; age-- > 0;) {
      const double beta = inner<Real>(change(age, true), direction_) / curvature(age);
      add_scaled<Real>(direction_, alphas_[age] - beta, change(age, false), direction_);
    }
    return 1;
  }

  bool advance(std::size_t pairs) {
    const double distance = choose_direction(pairs);
    const LinePoint origin{0, current_.penalized, inner<Real>(current_.gradient, direction_)};
    const auto probe = [&](double along) {
      add_scaled<Real>(current_.parameters, along, direction_, trial_.parameters);
      evaluate(trial_);
      return LinePoint{along, trial_.penalized, inner<Real>(trial_.gradient, direction_)};
    };
    return origin.slope < 0 && search_line(origin, distance, probe).has_value();
  }

  void remember(std::size_t pairs) {
    // The old point is finished with, so it can hold the differences.
    add_scaled<Real>(trial_.parameters, -1, current_.parameters, current_.parameters);
    add_scaled<Real>(trial_.gradient, -1, current_.gradient, current_.gradient);
    if (const double product = inner<Real>(current_.parameters, current_.gradient); product > 0) {
      curvatures_[place_of(memory_ - 1)] = product;
      std::ranges::copy(current_.parameters, change(memory_ - 1, false).begin());
      std::ranges::copy(current_.gradient, change(memory_ - 1, true).begin());
      state_[1] = static_cast<Real>((counter(1) + 1) % memory_);
      ++pairs;
    }
    state_[0] = static_cast<Real>(std::min(pairs, memory_));
  }

  Objective<Real>& objective_;
  std::span<Real> parameters_;
  std::span<Real> state_;
  std::size_t memory_;
  Point current_;
  Point trial_;
  std::vector<Real> direction_;
  std::vector<double> alphas_;
  std::vector<double> curvatures_;  // for each place in the state, or 0 if unknown
};

}  // namespace detail

/// Limited-memory BFGS (Liu and Nocedal, 1989) with a strong Wolfe line search: a full-batch solver
/// for any smooth loss, whose memory grows only in proportion to the weights.
struct Lbfgs {
  std::size_t memory = 20;  ///< Past steps that shape the next. Fixed once the network is built.

  /// @cond
  static constexpr std::string_view name = "lbfgs";
  std::size_t state_size(std::size_t parameters) const { return 2 + 2 * memory * parameters; }
  void validate() const { detail::require_count("memory", memory, 1000); }

  template <class Real>
  detail::LbfgsIteration<Real> start(Objective<Real>& objective, std::span<Real> parameters,
                                     std::span<Real> state) const {
    return {objective, parameters, state};
  }
  /// @endcond
};

}  // namespace bpnn
