#pragma once

#include <bpnn/data/folds.hpp>
#include <bpnn/fit/validation/stopwatch.hpp>
#include <bpnn/model/ensemble.hpp>
#include <functional>

namespace bpnn::detail {

/// What a candidate is given to train one network.
struct Split {
  const DatasetView& data;
  std::span<const std::size_t> training;  // in random order
  std::span<const std::size_t> held_out;  // empty for a final network, which trains on all rows
  std::span<const std::size_t> clusters;  // as in `Folds`
  std::size_t fold = 0;                   // the one that is held out, if any is
  std::uint64_t seed = 0;
  std::size_t steps = 0;  // for a final network: where early stopping ended in the folds
  double seconds = 0;     // the time allowed, or 0 for no limit
};

/// What a candidate returns.
struct Trained {
  Member member;
  /// For each held-out row, its predicted `fitted` outputs. No row's own target has a part in them.
  /// If it is empty, the member is asked.
  std::vector<double> predictions{};
  std::size_t steps = 0;
  bool diverged = false;
};

/// One kind of network that `fit` can try.
struct Candidate {
  std::string name;
  std::function<Trained(const Split&)> train;
  double cost = 1;  // roughly, the arithmetic of one network, for sharing out a time budget
  /// How many networks to train again on all rows if it is chosen. With 0, those of the folds
  /// serve.
  std::size_t final_networks = 0;
  Indices log_outputs{};  // those that it fits on the log scale
  /// Dearer relatives, which are tried only if this one leads after the first folds.
  std::vector<Candidate> refinements{};
  std::size_t enough_folds = Folds::few_rows;  // averaging more would gain next to nothing
  /// Whether it wins on most tables. Where held-out rows cannot tell, it gets the benefit of the
  /// doubt.
  bool favoured = false;
  bool usable = true;      // if not, it is only measured for comparison
  bool reference = false;  // if so, it is measured on enough rows to report, however it does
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
