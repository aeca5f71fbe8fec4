#pragma once

#include <bpnn/dynamics/fit_dynamics.hpp>
#include <bpnn/dynamics/identify/identification.hpp>

namespace bpnn {

DynamicsFit fit_dynamics(const Samples<double>& u, const Samples<double>& y,
                         const DynamicsOptions& options) {
  return detail::identify({detail::given_record("", u, y)}, options);
}

DynamicsFit fit_dynamics(const std::vector<Record>& records, const DynamicsOptions& options) {
  std::vector<detail::GivenRecord> given;
  given.reserve(records.size());
  for (const Record& record : records) {
    given.push_back(detail::given_record(detail::text("records[", given.size(), "]: "),
                                         record.inputs, record.outputs));
  }
  return detail::identify(std::move(given), options);
}

}  // namespace bpnn
