#pragma once

#include <bpnn/data/folds.hpp>
#include <bpnn/fit/task/task.hpp>
#include <bpnn/fit/validation/run_control.hpp>
#include <bpnn/model/ensemble.hpp>
#include <functional>

namespace bpnn::detail {

/// What a candidate is given to train one network.
struct Split {
  const DatasetView& data;
  std::span<const std::size_t> training;  // in random order
  std::span<const std::size_t> held_out;  // empty for a final network, which trains on all rows
  std::span<const std::size_t> clusters;  // of each row of the data
  std::size_t fold = 0;                   // the one that is held out, if any is
  std::uint64_t seed = 0;
  std::size_t steps = 0;  // where the earlier folds ended their search, or 0 to search
  RunControl control{};

  /// The training rows as two lists: those to keep, and every `parts`-th cluster from `part` on. A
  /// learner can then validate itself with no help from the held-out rows.
  std::array<Indices, 2> divided(std::size_t parts, std::size_t part) const {
    const Indices of_rows = cluster_parts(clusters, training, parts);
    std::array<Indices, 2> lists;
    for (std::size_t i = 0; i < training.size(); ++i) {
      lists[of_rows[i] == part ? 1 : 0].push_back(training[i]);
    }
    return lists;
  }
};

/// Why a candidate returned no network.
enum class Failure { none, diverged, no_complete_row };

/// What a candidate returns.
struct Trained {
  std::vector<Member> members{};  // one, except in `refit`
  /// For each held-out row, its predicted `fitted` outputs. No row's own target has a part in them.
  /// If it is empty, the members are asked.
  std::vector<double> predictions{};
  std::size_t steps = 0;
  Failure failure = Failure::none;
};

/// Candidates of one family err alike, so only the best of them stays in the race.
enum class Family { none, linear, solver, stochastic };

/// A cheap first try of a candidate.
struct Look {
  std::size_t rows = 0;  // to train on; with 0 there is no look
  double limit = 0;      // it enters the race if its loss may be under this many times the leader's
};

/// One kind of network that `fit` can try.
struct Candidate {
  std::string name;
  std::function<Trained(const Split&)> train;
  double cost = 1;  // roughly, the arithmetic of one network
  /// How many networks to train again on all rows if it is chosen. With 0, those of the folds
  /// serve.
  std::size_t final_networks = 0;
  Task task{};  // which says how its predictions are corrected
  /// Its weight in the blend where the rows cannot tell. With 0 it runs only for comparison.
  double prior = tuning::usual_prior;
  /// Dearer relatives, which are tried only if this one leads after the first folds.
  std::vector<Candidate> refinements{};
  bool searches_once =
      false;  // later folds then take the `steps` of the first, as final networks do
  std::size_t enough_folds = Clusters::few_rows;  // it never calls for more
  Look look{};
  Family family = Family::none;
};

inline Topology topology_of(std::size_t inputs, Indices hidden, std::size_t outputs) {
  hidden.insert(hidden.begin(), inputs);
  hidden.push_back(outputs);
  return hidden;
}

/// The `fitted` outputs of the members' weighted sum, for each of the rows.
inline std::vector<double> predict_rows(std::span<const Member> members, const DatasetView& data,
                                        std::span<const std::size_t> rows) {
  const Ensemble ensemble(members, data.inputs, data.outputs());
  std::vector<double> x(Ensemble::block * data.inputs);
  std::vector<double> y(Ensemble::block * data.outputs());
  std::vector<double> predictions;
  for (std::size_t first = 0; first < rows.size(); first += Ensemble::block) {
    const auto block = rows.subspan(first, std::min(Ensemble::block, rows.size() - first));
    ensemble.predict(gather(data.x, data.inputs, block, x.data()), block.size(), y.data());
    for (std::size_t r = 0; r < block.size(); ++r) {
      for (const std::size_t output : data.fitted) {
        predictions.push_back(y[r * data.outputs() + output]);
      }
    }
  }
  return predictions;
}

}  // namespace bpnn::detail
