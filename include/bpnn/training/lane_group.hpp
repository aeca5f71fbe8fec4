#pragma once

#include <bpnn/training/online_copy.hpp>
#include <bpnn/training/run.hpp>
#include <deque>

namespace bpnn::detail {

/// Trains equally old networks online and in lockstep, one in each SIMD lane.
template <class Net, class Mode = AcrossNetworks<typename Net::Real>>
class LaneGroup {
 public:
  using Real = typename Net::Real;
  using Wide = Pack<Real>;

  /// Each step waits on the last, so the processor has time to work on a second pack meanwhile.
  static constexpr std::size_t max_packs = 2;

  LaneGroup(std::span<Net> nets, const Task<Net>& task)
      : nets_(nets),
        task_(task),
        inputs_(nets[0].topology().inputs()),
        columns_(inputs_ + nets[0].topology().outputs()),
        copies_((nets.size() + Wide::size - 1) / Wide::size, Copy(nets[0].topology())),
        block_(block * copies_.size() * columns_ * Wide::size),
        orders_(task.options().shuffle ? nets.size() * task.rows().count : 0),
        totals_(copies_.size() * Wide::size) {}

  void train(const EpochCallback& on_epoch, std::size_t first_start, std::span<Report> reports) {
    std::deque<Run<Net>> runs;
    for (std::size_t k = 0; k < nets_.size(); ++k) {
      runs.emplace_back(nets_[k], task_, on_epoch, first_start + k);
    }
    const std::size_t rows = task_.rows().count;
    while (const Net* const leader = prepare(runs)) {
      learn_epoch(*leader);
      for (std::size_t k = 0; k < nets_.size(); ++k) {
        if (runs[k].active()) {
          copies_[k / Wide::size].write(nets_[k], k % Wide::size);
          nets_[k].age().steps += rows;
          runs[k].end_epoch({totals_[k] / static_cast<double>(rows)});
        }
      }
    }
    std::ranges::transform(runs, reports.begin(), [](Run<Net>& run) { return run.finish(); });
  }

 private:
  using Copy = OnlineCopy<Net, Mode>;
  static constexpr std::size_t block = 64;  // samples that are spread over the lanes at a time

  /// Returns a network that is still training, if any. The lanes of the others run on unread.
  const Net* prepare(const std::deque<Run<Net>>& runs) {
    const std::size_t rows = task_.rows().count;
    const Net* leader = nullptr;
    for (std::size_t k = 0; k < nets_.size(); ++k) {
      if (runs[k].active()) {
        leader = &nets_[k];
        copies_[k / Wide::size].read(nets_[k], k % Wide::size);
        if (!orders_.empty()) {
          Task<Net>::shuffle(nets_[k], {&orders_[k * rows], rows});
        }
      }
    }
    return leader;
  }

  Real* sample(std::size_t i, std::size_t pack) {
    return block_.data() + (i * copies_.size() + pack) * columns_ * Wide::size;
  }

  void spread(std::size_t first, std::size_t count, const Real* values, std::size_t column,
              std::size_t width) {
    const std::size_t step = copies_.size() * columns_ * Wide::size;
    for (std::size_t c = 0; c < width; ++c) {
      if (orders_.empty()) {
        for (std::size_t pack = 0; pack < copies_.size(); ++pack) {
          Real* const to = sample(0, pack) + (column + c) * Wide::size;
          for (std::size_t i = 0; i < count; ++i) {
            store_at(to + i * step, Wide(values[(first + i) * width + c]));
          }
        }
        continue;
      }
      for (std::size_t k = 0; k < nets_.size(); ++k) {
        const std::size_t* const order = &orders_[k * task_.rows().count + first];
        Real* const to = sample(0, k / Wide::size) + (column + c) * Wide::size + k % Wide::size;
        for (std::size_t i = 0; i < count; ++i) {
          to[i * step] = values[order[i] * width + c];
        }
      }
    }
  }

  void learn_epoch(const Net& leader) {
    const Rows<Real>& rows = task_.rows();
    const double rate_factor = task_.rate_factor(leader);
    std::ranges::fill(totals_, 0);
    for (std::size_t first = 0; first < rows.count; first += block) {
      const std::size_t count = std::min(block, rows.count - first);
      spread(first, count, rows.inputs, 0, inputs_);
      spread(first, count, rows.targets, inputs_, columns_ - inputs_);
      copies_[0].with_layout([&](const auto& layout) {
        this->learn_block(layout, leader, leader.age().steps + first, count, rate_factor);
      });
    }
  }

  template <class AnyLayout>
  void learn_block(const AnyLayout& given, const Net& leader, std::uint64_t steps,
                   std::size_t count, double rate_factor) {
    using Pass = typename Copy::template Pass<AnyLayout>;
    // Local copies, which no SIMD store can alias.
    const std::conditional_t<std::same_as<AnyLayout, Layout>, const Layout&, AnyLayout> layout =
        given;
    const auto optimizer = leader.optimizer();
    const auto loss = leader.loss();
    const std::span copies(copies_);
    const std::size_t step = columns_ * Wide::size;
    std::array<Real, max_packs * Wide::size> losses{};
    const Real* x = block_.data();
    for (std::size_t i = 0; i < count; ++i) {
      const auto rule = optimizer.template per_weight<Real>(steps + i + 1, rate_factor);
      for (std::size_t p = 0; p < copies.size(); ++p) {
        Pass(layout, copies[p].values(), copies[p].memory()).forward(loss, x + p * step);
      }
      for (std::size_t p = 0; p < copies.size(); ++p, x += step) {
        Real* const values = copies[p].values();
        Real* const total = &losses[p * Wide::size];
        store_at(total, load<Wide>(total) +
                            Copy::learn(layout, Pass(layout, values, copies[p].memory()), loss,
                                        rule, values, x, x + layout.inputs() * Wide::size));
      }
    }
    std::transform(totals_.begin(), totals_.end(), losses.begin(), totals_.begin(), std::plus());
  }

  std::span<Net> nets_;
  const Task<Net>& task_;
  std::size_t inputs_;
  std::size_t columns_;
  std::vector<Copy> copies_;
  Buffer<Real> block_;
  std::vector<std::size_t> orders_;  // empty if the rows are taken as they lie
  std::vector<double> totals_;
};

}  // namespace bpnn::detail
