#pragma once

#include <bpnn/kernels/blas.hpp>
#include <bpnn/network/rows.hpp>

namespace bpnn::detail {

/// Roughly the multiply-adds of one row's forward pass, counting the activations.
inline std::size_t row_work(const Layout& layout) {
  return layout.parameters() + 20 * layout.units();
}

inline constexpr std::size_t max_shares = 32;

/// Into how many shares to cut `rows`, of which each needs `least_rows`, and each row takes `work`.
/// It is a power of two, which the usual numbers of cores divide.
inline std::size_t share_count(std::size_t rows, std::size_t least_rows, std::size_t work) {
  const std::size_t most = rows / std::max(least_rows, least_job_work / work);
  return std::bit_floor(std::clamp<std::size_t>(most, 1, max_shares));
}

/// A sum over rows that is the same to the bit for any team or none, since the shares depend only
/// on the sizes and are added in order. Each of the `workers` in turn gets `compute(worker, share)`
/// on some thread, and then `add(worker, share, is_first)` on the caller's.
template <class Real, class Worker, class Compute, class Add>
void sum_in_shares(const Layout& layout, const Rows<Real>& rows, std::size_t shares, Team* team,
                   std::vector<Worker>& workers, const Compute& compute, const Add& add) {
  const auto start = [&](std::size_t s) {
    return static_cast<std::size_t>(std::uint64_t{rows.count} * s / shares);
  };
  const auto share = [&](std::size_t s) {
    return rows.slice(layout, start(s), start(s + 1) - start(s));
  };
  for (std::size_t first = 0; first < shares; first += workers.size()) {
    const std::size_t count = std::min(workers.size(), shares - first);
    const auto job = [&](std::size_t w) { compute(workers[w], share(first + w)); };
    team == nullptr ? job(0) : team->run(count, job);
    for (std::size_t w = 0; w < count; ++w) {
      add(workers[w], share(first + w), first + w == 0);
    }
  }
}

/// The workers that `shares` can keep busy.
inline std::size_t worker_count(const Team* team, std::size_t shares) {
  return team == nullptr ? 1 : std::min(team->size(), shares);
}

}  // namespace bpnn::detail
