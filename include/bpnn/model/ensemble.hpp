#pragma once

#include <bpnn/core/scratch.hpp>
#include <bpnn/core/statistics.hpp>
#include <bpnn/model/member.hpp>
#include <bpnn/model/packed_mlp.hpp>
#include <bpnn/model/packed_scaling.hpp>
#include <span>

namespace bpnn::detail {

/// Evaluates the weighted sum of some members, which must outlive it.
class Ensemble {
 public:
  /// Rows at a time: enough to reuse each weight, and few enough to stay in the cache.
  static constexpr std::size_t block = 64;

  Ensemble(std::span<const Member> members, std::size_t inputs, std::size_t outputs)
      : members_(members), inputs_(inputs), outputs_(outputs) {
    for (const Member& member : members) {
      packed_.emplace_back(member.mlp);
      scalings_.emplace_back(member.encoder);
    }
  }

  void predict(const double* x, std::size_t rows, double* out) const {
    zero_few(out, rows * outputs_);
    each_output(x, rows, [out](std::size_t at, double share, double y) { out[at] += share * y; });
  }

  /// Also sets the members' weighted standard deviation.
  void predict(const double* x, std::size_t rows, double* out, double* spread) const {
    std::fill_n(out, rows * outputs_, 0);
    std::vector<Moments> given(rows * outputs_);
    each_output(x, rows, [&](std::size_t at, double share, double y) {
      out[at] += share * y;  // summed as above, so that both give the same bits
      given[at].add(y, share);
    });
    for (const Moments& values : given) {
      *spread++ = values.deviation() * std::sqrt(values.total());  // shares need not add up to 1
    }
  }

 private:
  /// Calls `visit(row * outputs + output, share, value)` for each output of each member.
  template <class Visit>
  void each_output(const double* x, std::size_t rows, const Visit& visit) const {
    std::size_t size = 0;
    for (const PackedMlp& mlp : packed_) {
      size = std::max(size, mlp.memory_size(std::min(rows, block)));
    }
    with_scratch<double>(size, [&](double* memory) {
      for (std::size_t m = 0; m < members_.size(); ++m) {
        const Member& member = members_[m];
        for (std::size_t first = 0; first < rows; first += block) {
          const std::size_t end = std::min(first + block, rows);
          double* features = memory;
          for (std::size_t r = first; r < end; ++r) {
            features = scalings_[m].applies() ? scalings_[m].encode(x + r * inputs_, features)
                                              : member.encoder.encode(x + r * inputs_, features);
          }
          const double* z = packed_[m].predict(memory, end - first);
          for (std::size_t r = first; r < end; ++r) {
            for (std::size_t k = 0; k < member.shares.size(); ++k) {
              const TargetEncoding& target = member.encoder.targets[k];
              visit(r * outputs_ + target.output, member.shares[k], target.decode(*z++));
            }
          }
        }
      }
    });
  }

  std::span<const Member> members_;
  std::vector<PackedMlp> packed_;
  std::vector<PackedScaling> scalings_;
  std::size_t inputs_;
  std::size_t outputs_;
};

}  // namespace bpnn::detail
