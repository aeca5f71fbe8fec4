#pragma once

#include <bpnn/network/workspace.hpp>
#include <bpnn/training/row_shares.hpp>

namespace bpnn::detail {

/// A `Workspace` whose work a team shares, with the same result to the bit for any team or none.
/// A wide network shares each matrix product. The products of a narrow one are too short for that,
/// so it shares the rows.
template <class Net>
class SharedWorkspace {
 public:
  using Real = typename Net::Real;

  SharedWorkspace(const Net& net, Team* team)
      : topology_(net.topology()), loss_(net.loss()), team_(team) {
    add_worker();
  }

  /// The team, if the network is wide enough to share the work on its weights.
  Team* wide_team() const { return is_wide() ? team_ : nullptr; }

  /// The mean loss. Sets its `gradient` too, unless that is null.
  double evaluate(const Real* parameters, const Rows<Real>& rows, Real* gradient) {
    if (rows.is_plain_sample() && gradient != nullptr) {
      return workers_[0].workspace.evaluate_sample(parameters, rows, gradient);
    }
    const std::size_t shares =
        is_wide() ? 1 : share_count(rows.count, block_rows, row_work(topology_.layout()));
    return shares == 1 ? workers_[0].workspace.evaluate(parameters, rows, gradient)
                       : evaluate_in_shares(parameters, rows, shares, gradient);
  }

 private:
  struct alignas(64) Worker {  // on cache lines of its own
    Workspace<typename Net::Activation, typename Net::Loss, Real> workspace;
    Buffer<Real> gradient{};
    double loss = 0;
  };

  bool is_wide() const { return topology_.parameters() >= 32'768; }
  void add_worker() { workers_.push_back({{topology_, loss_, wide_team()}}); }

  double evaluate_in_shares(const Real* parameters, const Rows<Real>& rows, std::size_t shares,
                            Real* gradient) {
    while (workers_.size() < worker_count(team_, shares)) {
      add_worker();
    }
    const auto compute = [&](Worker& worker, const Rows<Real>& share) {
      worker.gradient.grow(topology_.parameters());
      worker.loss = worker.workspace.evaluate(
          parameters, share, gradient == nullptr ? nullptr : worker.gradient.data());
    };
    double loss = 0;
    const auto add = [&](const Worker& worker, const Rows<Real>& share, bool is_first) {
      const double weight = static_cast<double>(share.count) / static_cast<double>(rows.count);
      loss += weight * worker.loss;
      if (gradient != nullptr) {
        write_scaled(worker.gradient.span(), static_cast<Real>(weight), !is_first, gradient);
      }
    };
    sum_in_shares(topology_.layout(), rows, shares, team_, workers_, compute, add);
    return loss;
  }

  Topology topology_;
  typename Net::Loss loss_;
  Team* team_;
  std::vector<Worker> workers_;
};

}  // namespace bpnn::detail
