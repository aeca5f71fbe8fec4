#pragma once

#include <bpnn/dynamics/parts.hpp>
#include <bpnn/dynamics/trajectories.hpp>
#include <bpnn/model/model.hpp>

namespace bpnn {

/// Where a dynamic system is now, for a control loop. It comes from `DynamicModel::start`. Copies
/// are independent, and each belongs to one thread. Bad arguments throw `std::invalid_argument`,
/// and leave it as it was.
class DynamicState {
 public:
  /// Applies one row of inputs, and returns that row's outputs, which are valid until the next
  /// step. It allocates nothing.
  BPNN_API std::span<const double> step(const Samples<double>& u);

  /// Corrects the state by the measured outputs of the last step, of which any may be NaN. It
  /// allocates nothing.
  BPNN_API void correct(const Samples<double>& y);

  /// The outputs (rows, outputs) that these coming inputs would give. The state does not move.
  BPNN_API Array<double> simulate(const Samples<double>& u) const;

  /// The derivatives of `simulate` by its inputs: (rows, outputs, rows, inputs).
  BPNN_API Array<double> jacobian(const Samples<double>& u) const;

  /// Intervals around `simulate`, which should contain the share `level` of the measurements. They
  /// widen with the steps since an output was last measured, and where the networks disagree.
  BPNN_API Interval interval(const Samples<double>& u, double level = 0.95) const;

 private:
  friend class DynamicModel;

  BPNN_API explicit DynamicState(std::shared_ptr<const DynamicParts> parts);
  BPNN_API std::span<const double> advance(const double* u);

  std::shared_ptr<const DynamicParts> parts_;
  detail::Trajectories trajectories_;
  std::vector<double> given_;  // room for one row, as the next two
  std::vector<double> standard_;
  std::vector<double> outputs_;
  std::vector<std::size_t> unmeasured_;  // steps, for each output
};

/// A model of a dynamic system, in raw units. It never changes, so threads may share it, and copies
/// are cheap. Inputs and outputs have a row for each step of time, and a single column may be a
/// flat list. Bad arguments throw `std::invalid_argument`.
class DynamicModel {
 public:
  /// Throws if the parts do not fit together.
  BPNN_API explicit DynamicModel(DynamicParts parts);
  /// Shares the weights. There is no move, so a model is never left empty.
  DynamicModel(const DynamicModel&) = default;
  /// Likewise.
  DynamicModel& operator=(const DynamicModel&) = default;

  /// A free run, with a row for each row of `u`. `y_start` holds the outputs of at least the first
  /// `lags()` rows. The result repeats them, and goes on from its own predictions. It fills in any
  /// that are NaN.
  BPNN_API Array<double> simulate(const Samples<double>& u, const Samples<double>& y_start) const;

  /// Intervals around `simulate`, which have no width in the rows of `y_start`.
  BPNN_API Interval interval(const Samples<double>& u, const Samples<double>& y_start,
                             double level = 0.95) const;

  /// The state after these rows. With fewer than `lags()`, the system was at rest in the first.
  BPNN_API DynamicState start(const Samples<double>& u, const Samples<double>& y) const;

  /// Values in one row of inputs.
  std::size_t inputs() const { return parts_->inputs; }
  /// Values in one row of outputs.
  std::size_t outputs() const { return parts_->outputs; }
  /// How many earlier rows it reads.
  std::size_t lags() const { return parts_->lags(); }
  /// All that it holds.
  const DynamicParts& parts() const { return *parts_; }

 private:
  struct Beginning;

  BPNN_API Beginning begin(const Samples<double>& u, const Samples<double>& y,
                           std::size_t least_rows) const;

  std::shared_ptr<const DynamicParts> parts_;
};

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/dynamics/model_impl.hpp>
#endif
