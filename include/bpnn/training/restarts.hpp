#pragma once

#include <bpnn/core/threads.hpp>
#include <bpnn/training/lockstep_training.hpp>
#include <bpnn/training/train.hpp>
#include <mutex>

namespace bpnn {

inline constexpr std::size_t max_starts = 1'000'000;  ///< In one call to `train_restarts`.

/// Settings of `train_restarts`.
struct RestartOptions {
  std::size_t count = 16;   ///< Starts. Start k has the seed `net.seed() + k`.
  std::size_t threads = 0;  ///< 0 uses every core. The results do not depend on it.
};

namespace detail {

/// Passes the epochs of all starts to one callback, one at a time, with the progress of the whole.
class SharedCallback {
 public:
  SharedCallback(const EpochCallback& callback, std::size_t starts)
      : callback_(callback), fractions_(starts), unfinished_(starts) {}

  EpochCallback function() { return callback_ ? EpochCallback(std::ref(*this)) : nullptr; }

  bool operator()(Epoch epoch) {
    const std::scoped_lock lock(mutex_);
    const bool ends = epoch.last;
    advance(epoch.start, ends ? 1 : epoch.fraction);
    epoch.fraction = done_ / static_cast<double>(fractions_.size());
    epoch.last = ends && unfinished_ == 1;
    const bool go_on = callback_(epoch);
    if (ends || !go_on) {
      advance(epoch.start, 1);
      --unfinished_;
    }
    return go_on;
  }

 private:
  void advance(std::size_t start, double fraction) {
    done_ += fraction - std::exchange(fractions_[start], fraction);
  }

  const EpochCallback& callback_;
  std::mutex mutex_;
  std::vector<double> fractions_;
  double done_ = 0;
  std::size_t unfinished_;
};

/// How many starts train together in SIMD lanes, or 1 if each goes alone.
template <class Net>
std::size_t starts_per_job(const Net& net, const TrainingSetup<Net>& setup, std::size_t count,
                           std::size_t threads) {
  if constexpr (PerWeightRule<typename Net::Optimizer>) {
    // Larger networks fill the lanes by themselves, and many copies would spill from the cache.
    constexpr std::size_t most_parameters = 256;
    if (setup.is_plain_online(net) && net.parameters().size() <= most_parameters && count > 1) {
      const std::size_t lanes_each = lanes_of<typename Net::Real>(instruction_set());
      return count > threads * lanes_each ? lanes_each * LockstepTraining<Net>::max_vectors
                                          : lanes_each;
    }
  }
  return 1;
}

}  // namespace detail

/// Trains many fresh starts of `net`, and leaves in it the one with the least loss (validation
/// loss, if there is such a set). Returns each start's report, in order. Each start ends as a lone
/// `train` with its seed would, up to rounding. `on_epoch` is never called by two threads at once;
/// by returning false it stops only that start. Every start keeps the frozen layers of `net`.
template <class... Parts>
std::vector<Report> train_restarts(Network<Parts...>& net,
                                   const Samples<typename Network<Parts...>::Real>& x,
                                   const Samples<typename Network<Parts...>::Real>& y,
                                   const TrainOptions& options = {},
                                   const RestartOptions& restarts = {}) {
  using Net = Network<Parts...>;
  detail::require_count("count", restarts.count, max_starts);
  const detail::TrainingSetup setup(net, x, y, options);
  const std::size_t threads = std::min(detail::thread_count(restarts.threads), restarts.count);
  const std::size_t group = detail::starts_per_job(net, setup, restarts.count, threads);
  detail::SharedCallback shared(options.on_epoch, restarts.count);
  const EpochCallback on_epoch = shared.function();

  std::vector<Report> reports(restarts.count);
  const auto rank = [&](std::size_t k) {
    const bool validated = reports[k].best_epoch > 0;
    const double loss = validated ? reports[k].validation_loss : reports[k].loss;
    const bool finite = std::isfinite(loss);
    return std::tuple(!validated, !finite, finite ? loss : 0, k);
  };
  std::mutex mutex;
  Net best = net;
  std::optional<std::size_t> best_start;

  detail::run_jobs((restarts.count + group - 1) / group, threads, [&](std::size_t job) {
    const std::size_t first = job * group;
    std::vector<Net> nets(std::min(group, restarts.count - first), net);
    for (std::size_t k = 0; k < nets.size(); ++k) {
      nets[k].reset(net.seed() + first + k);
    }
    if (group == 1) {
      reports[first] = detail::train_alone(nets[0], setup, on_epoch, first);
    } else if constexpr (detail::PerWeightRule<typename Net::Optimizer>) {
      detail::LockstepTraining<Net>(nets, setup)
          .train(on_epoch, first, {&reports[first], nets.size()});
    }
    const std::scoped_lock lock(mutex);
    for (std::size_t k = 0; k < nets.size(); ++k) {
      if (!best_start || rank(first + k) < rank(*best_start)) {
        best_start = first + k;
        best = nets[k];
      }
    }
  });
  net = best;  // copied, so that views of the weights stay valid
  return reports;
}

}  // namespace bpnn
