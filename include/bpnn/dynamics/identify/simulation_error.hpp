#pragma once

#include <bpnn/dynamics/identify/log.hpp>
#include <bpnn/dynamics/identify/tuning.hpp>
#include <bpnn/kernels/symmetric.hpp>
#include <bpnn/optimizers/solver.hpp>

namespace bpnn::detail {

/// Takes out of a `change` of a network's parameters all that would alter its response to the level
/// of the `log`'s integrators. Each sum of the changes on one's lags is then zero.
inline void ignore_levels(const Log& log, const std::vector<LaggedValue>& values, std::size_t units,
                          std::span<double> change) {
  for (const auto [k, may_leak] : log.integrators) {
    const std::size_t signal = log.inputs() + k;
    const auto first = std::ranges::find(values, signal, &LaggedValue::signal) - values.begin();
    const auto lags =
        static_cast<std::size_t>(std::ranges::count(values, signal, &LaggedValue::signal));
    const auto centre = [&](double* weights, std::size_t width) {
      weights += static_cast<std::size_t>(first) * width;
      for (std::size_t j = 0; j < width; ++j) {
        double sum = 0;
        for (std::size_t i = 0; i < lags; ++i) {
          sum += weights[i * width + j];
        }
        for (std::size_t i = 0; i < lags; ++i) {
          weights[i * width + j] -= sum / static_cast<double>(lags);
        }
      }
    };
    centre(change.data(), units);
    if (!may_leak) {
      centre(change.last(dynamic_parameters(values.size(), 0, log.outputs())).data(),
             log.outputs());
    }
  }
}

/// Half the mean squared error of a network's own run through a log (the output error), with its
/// derivatives by the parameters.
class SimulationError final : public LeastSquares<double> {
 public:
  /// The rows at the beginning of each record that only start its run. At least the longest lag.
  std::size_t start;
  /// After so many steps, the run goes on from the next measurement.
  std::size_t horizon = whole_record;
  /// Times half the sum of the squares of the units' parameters, it is added to the loss.
  double penalty = 0;
  /// The same for those of the linear part.
  double linear_penalty = 0;

  /// The `log` must outlive it.
  SimulationError(const Log& log, const DynamicNetwork& network)
      : start(network.lags()),
        log_(log),
        long_gap_(std::max<std::size_t>(16, 2 * log.spacing())),
        filled_(log.filled(start)),
        run_(filled_),
        pass_(network, log.inputs(), log.outputs()),
        units_(network.units),
        size_(network.parameters.size()),
        stride_(padded_stride<double>(size_ + max_lanes)),
        sensitivities_(pass_, size_),
        jacobian_(block_rows * stride_),
        products_((size_ + 1) * stride_) {}

  /// Of the last run, without the penalty.
  double mean_square() const {
    return std::accumulate(squares_.begin(), squares_.end(), 0.0) /
           static_cast<double>(residuals());
  }
  /// Their sum in the last run, for each output.
  const std::vector<double>& squares() const { return squares_; }
  /// Those of the last run, and at least 1.
  std::size_t residuals() const override { return std::max<std::size_t>(count_, 1); }

  double value(std::span<const double> parameters) override { return simulate<false>(parameters); }

  double value(std::span<const double> parameters, std::span<double> gradient) override {
    std::vector<double> unused(size_ * size_);
    return linearize(parameters, gradient, unused);
  }

  double linearize(std::span<const double> parameters, std::span<double> gradient,
                   std::span<double> curvature) override {
    std::ranges::fill(products_.span(), 0.0);
    const double loss = simulate<true>(parameters);
    add_waiting_rows();
    const double share = 1 / static_cast<double>(residuals());
    for (std::size_t p = 0; p < size_; ++p) {
      const double* const products = products_.data() + p * stride_;
      const double own_penalty = p < pass_.unit_parameters() ? penalty : linear_penalty;
      scale_values(products + p, size_ - p, share, &curvature[p * size_ + p]);
      curvature[p * size_ + p] += own_penalty;
      gradient[p] = share * products[size_] + own_penalty * parameters[p];
    }
    ignore_levels(log_, pass_.values(), units_, gradient);
    return loss;
  }

 private:
  template <bool Derivatives>
  double simulate(std::span<const double> parameters) {
    pass_.set_parameters(parameters);
    squares_.assign(log_.outputs(), 0);
    count_ = 0;
    for (std::size_t n = 0; n < log_.records(); ++n) {
      run_record<Derivatives>(log_.starts[n] + start, log_.starts[n + 1]);
    }
    const auto units = parameters.first(pass_.unit_parameters());
    const auto linear = parameters.subspan(units.size());
    return (mean_square() + penalty * inner(units, units) +
            linear_penalty * inner(linear, linear)) /
           2;
  }

  /// After a long gap a short run could be anywhere, so the next rows only start it again. An
  /// output that is still missing there runs on.
  template <bool Derivatives>
  void run_record(std::size_t first, std::size_t end) {
    sensitivities_.clear();
    Indices started(log_.outputs(), first);
    for (std::size_t r = first, gap = 0, resumed = first; r < end; ++r) {
      if (log_.is_measured(r) && gap > long_gap_ && horizon != whole_record) {
        resumed = r + pass_.depth();
      }
      gap = log_.is_measured(r) || r < resumed ? 0 : gap + 1;
      for (std::size_t k = 0; k < log_.outputs(); ++k) {
        const auto is_known = [&](std::size_t lag) { return !std::isnan(log_.output(r - lag, k)); };
        const bool is_fresh = r == first || (r == resumed && is_known(pass_.depth()));
        if (is_fresh || (r - started[k] >= horizon && is_known(1))) {
          return_to_measurements<Derivatives>(r, k, is_fresh);
          started[k] = r;
        }
      }
      step<Derivatives>(r, r >= resumed);
    }
  }

  /// With gaps among the latest measurements, a run keeps its course and moves to the last one.
  template <bool Derivatives>
  void return_to_measurements(std::size_t r, std::size_t k, bool is_fresh) {
    const std::size_t first = r - pass_.depth();
    bool keeps_course = false;
    for (std::size_t row = first; row < r && !is_fresh; ++row) {
      keeps_course = keeps_course || std::isnan(log_.output(row, k));
    }
    for (std::size_t row = first; row < r; ++row) {
      double& output = run_.row(row)[log_.inputs() + k];
      output = keeps_course ? output - run_.output(r - 1, k) + log_.output(r - 1, k)
                            : filled_.output(row, k);
      if constexpr (Derivatives) {
        const std::span<double> own = sensitivities_.of(row, k);
        std::ranges::transform(
            own, sensitivities_.of(r - 1, k), own.begin(),
            [&](double slope, double last) { return keeps_course ? slope - last : 0; });
      }
    }
    if (!keeps_course) {
      pass_.smooth_start(run_.row(r), k, log_.parts.trust[k]);
    }
  }

  template <bool Derivatives>
  void step(std::size_t r, bool counts) {
    pass_.forward(run_.row(r));
    for (std::size_t k = 0; k < log_.outputs(); ++k) {
      const double residual = run_.output(r, k) - log_.output(r, k);
      if constexpr (Derivatives) {
        const double* const slopes = pass_.derive(k, sensitivities_.of(r, k).data());
        ignore_levels(log_, pass_.values(), units_, sensitivities_.of(r, k));
        sensitivities_.feed_back(pass_, slopes, r, k, run_.output(r, k));
      }
      if (std::isnan(residual) || !counts) {
        continue;
      }
      squares_[k] += residual * residual;
      ++count_;
      if constexpr (Derivatives) {
        // With the residuals as a last column, one product gives the gradient too.
        *std::ranges::copy(sensitivities_.of(r, k), jacobian_.data() + waiting_ * stride_).out =
            residual;
        if (++waiting_ == block_rows) {
          add_waiting_rows();
        }
      }
    }
  }

  void add_waiting_rows() {
    if (waiting_ > 0) {
      add_gram_matrix<double>({jacobian_.data(), stride_}, std::exchange(waiting_, 0), size_ + 1,
                              {products_.data(), stride_});
    }
  }

  const Log& log_;
  std::size_t long_gap_;  // in rows. The usual one between sparse measurements is not long
  Log filled_;
  Log run_;
  StepPass pass_;
  std::size_t units_;
  std::size_t size_;
  std::size_t stride_;
  Sensitivities sensitivities_;
  Buffer<double> jacobian_;
  std::size_t waiting_ = 0;  // of its rows
  Buffer<double> products_;
  std::vector<double> squares_;
  std::size_t count_ = 0;
};

}  // namespace bpnn::detail
