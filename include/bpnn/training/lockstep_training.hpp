#pragma once

#include <bpnn/training/online_parameters.hpp>
#include <bpnn/training/run.hpp>
#include <deque>

namespace bpnn::detail {

/// Trains equally old networks online and in lockstep, one in each SIMD lane.
template <class Net>
class LockstepTraining {
 public:
  using Real = typename Net::Real;

  /// Each step waits on the last, so the processor has time to work on a second SIMD vector
  /// meanwhile.
  static constexpr std::size_t max_vectors = 2;

  LockstepTraining(std::span<Net> nets, const TrainingSetup<Net>& setup)
      : nets_(nets),
        setup_(setup),
        instructions_(instruction_set()),
        lanes_(lanes_of<Real>(instructions_)),
        inputs_(nets[0].topology().inputs()),
        columns_(inputs_ + nets[0].topology().outputs()),
        groups_((nets.size() + lanes_ - 1) / lanes_, Parameters(nets[0].topology(), lanes_)),
        block_(block * groups_.size() * columns_ * lanes_),
        orders_(setup.options().shuffle ? nets.size() * setup.rows().count : 0),
        totals_(groups_.size() * lanes_) {}

  void train(const EpochCallback& on_epoch, std::size_t first_start, std::span<Report> reports) {
    std::deque<TrainingRun<Net>> runs;
    for (std::size_t k = 0; k < nets_.size(); ++k) {
      runs.emplace_back(nets_[k], setup_, on_epoch, first_start + k);
    }
    const std::size_t rows = setup_.rows().count;
    while (const Net* const leader = prepare(runs)) {
      learn_epoch(*leader);
      for (std::size_t k = 0; k < nets_.size(); ++k) {
        if (runs[k].active()) {
          groups_[k / lanes_].write(nets_[k], k % lanes_);
          nets_[k].age().steps += rows;
          runs[k].end_epoch({totals_[k] / static_cast<double>(rows)});
        }
      }
    }
    std::ranges::transform(runs, reports.begin(),
                           [](TrainingRun<Net>& run) { return run.finish(); });
  }

 private:
  using Parameters = OnlineParameters<Net, AcrossNetworks>;
  static constexpr std::size_t block = 64;  // samples that are spread over the lanes at a time

  /// Returns a network that is still training, if any. The lanes of the others run on unread.
  const Net* prepare(const std::deque<TrainingRun<Net>>& runs) {
    const std::size_t rows = setup_.rows().count;
    const Net* leader = nullptr;
    for (std::size_t k = 0; k < nets_.size(); ++k) {
      if (runs[k].active()) {
        leader = &nets_[k];
        groups_[k / lanes_].read(nets_[k], k % lanes_);
        if (!orders_.empty()) {
          TrainingSetup<Net>::shuffle(nets_[k], {&orders_[k * rows], rows});
        }
      }
    }
    return leader;
  }

  Real* sample(std::size_t i, std::size_t vector) {
    return block_.data() + (i * groups_.size() + vector) * columns_ * lanes_;
  }

  template <class V>
  BPNN_INLINE void copy_to_lanes(std::size_t first, std::size_t count, const Real* values,
                                 std::size_t column, std::size_t width) {
    const std::size_t step = groups_.size() * columns_ * V::size;
    for (std::size_t c = 0; c < width; ++c) {
      if (orders_.empty()) {
        for (std::size_t vector = 0; vector < groups_.size(); ++vector) {
          Real* const to = sample(0, vector) + (column + c) * V::size;
          for (std::size_t i = 0; i < count; ++i) {
            store_at(to + i * step, V(values[(first + i) * width + c]));
          }
        }
        continue;
      }
      for (std::size_t k = 0; k < nets_.size(); ++k) {
        const std::size_t* const order = &orders_[k * setup_.rows().count + first];
        Real* const to = sample(0, k / V::size) + (column + c) * V::size + k % V::size;
        for (std::size_t i = 0; i < count; ++i) {
          to[i * step] = values[order[i] * width + c];
        }
      }
    }
  }

  void learn_epoch(const Net& leader) {
    const Rows<Real>& rows = setup_.rows();
    const double rate_factor = setup_.rate_factor(leader);
    std::ranges::fill(totals_, 0);
    for (std::size_t first = 0; first < rows.count; first += block) {
      const std::size_t count = std::min(block, rows.count - first);
      dispatch_to<Real>(instructions_, [&]<class V>() BPNN_INLINE_LAMBDA {
        this->template copy_to_lanes<V>(first, count, rows.inputs, 0, inputs_);
        this->template copy_to_lanes<V>(first, count, rows.targets, inputs_, columns_ - inputs_);
      });
      groups_[0].with_layout([&](const auto& layout) {
        dispatch_to<Real>(instructions_, [&]<class V>() BPNN_INLINE_LAMBDA {
          this->template learn_block<V>(layout, leader, leader.age().steps + first, count,
                                        rate_factor);
        });
      });
    }
  }

  template <class V, class AnyLayout>
  BPNN_INLINE void learn_block(const AnyLayout& given, const Net& leader, std::uint64_t steps,
                               std::size_t count, double rate_factor) {
    using Pass = typename Parameters::template Pass<V, AnyLayout>;
    // Local copies, which no SIMD store can alias.
    const std::conditional_t<std::same_as<AnyLayout, Layout>, const Layout&, AnyLayout> layout =
        given;
    const auto optimizer = leader.optimizer();
    const auto loss = leader.loss();
    const std::span groups(groups_);
    const std::size_t step = columns_ * V::size;
    std::array<Real, max_vectors * max_lanes> losses{};
    const Real* x = block_.data();
    for (std::size_t i = 0; i < count; ++i) {
      const auto rule = optimizer.template per_weight<Real>(steps + i + 1, rate_factor);
      for (std::size_t p = 0; p < groups.size(); ++p) {
        Pass(layout, groups[p].values(), groups[p].memory()).forward(loss, x + p * step);
      }
      for (std::size_t p = 0; p < groups.size(); ++p, x += step) {
        Real* const values = groups[p].values();
        Real* const total = &losses[p * V::size];
        store_at(total, load<V>(total) + Parameters::template learn<V>(
                                             layout, Pass(layout, values, groups[p].memory()), loss,
                                             rule, values, x, x + layout.inputs() * V::size));
      }
    }
    std::transform(totals_.begin(), totals_.end(), losses.begin(), totals_.begin(), std::plus());
  }

  std::span<Net> nets_;
  const TrainingSetup<Net>& setup_;
  InstructionSet instructions_;
  std::size_t lanes_;
  std::size_t inputs_;
  std::size_t columns_;
  std::vector<Parameters> groups_;
  Buffer<Real> block_;
  std::vector<std::size_t> orders_;  // empty if the rows are taken as they lie
  std::vector<double> totals_;
};

}  // namespace bpnn::detail
