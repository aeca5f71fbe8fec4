#pragma once

#include <bpnn/core/team.hpp>
#include <cstddef>
#include <functional>
#include <memory>

namespace bpnn::detail {

/// Zero asks for every core that the process may use.
BPNN_API std::size_t thread_count(std::size_t requested);

/// Its threads start at its first shared jobs.
BPNN_API std::unique_ptr<Team> make_team(std::size_t threads);

/// True while this thread runs jobs. It is set on the caller's thread too, so that what a job
/// computes does not depend on the thread that takes it.
inline thread_local bool inside_job = false;

/// Runs `job(0)` to `job(count - 1)`. An exception cancels the jobs not yet begun, and is rethrown.
BPNN_API void run_jobs(std::size_t count, std::size_t threads,
                       const std::function<void(std::size_t)>& job);

}  // namespace bpnn::detail

#ifndef BPNN_COMPILED
#include <bpnn/core/threads_impl.hpp>
#endif
