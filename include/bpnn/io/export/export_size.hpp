#pragma once

#include <bpnn/core/errors.hpp>
#include <iomanip>
#include <ostream>

namespace bpnn {

/// What an exported header needs. Its constants are counted exactly, in bytes. Its code and time
/// are estimated for an 8-bit AVR at -Os, with the arithmetic and maths functions that it links.
struct ExportSize {
  std::size_t flash = 0;       ///< For a program that calls only `NAME_predict`.
  std::size_t full_flash = 0;  ///< With the interval, the range check and the self-test too.
  std::size_t stack = 0;       ///< For the function that needs the most.
  /// For one call of `NAME_predict`. It is 0 in `double`, which an AVR lacks.
  std::size_t cycles = 0;
  /// In integers, the largest error that the export measured, as a share of the output's standard
  /// deviation. Otherwise 0.
  double error = 0;
  std::size_t state = 0;  ///< For a dynamic model, the size of `NAME_state`. Otherwise 0.

  /// Prints them as a phrase.
  friend std::ostream& operator<<(std::ostream& out, const ExportSize& size) {
    using detail::text;
    return out << text("about ", size.flash, " bytes of flash (", size.full_flash,
                       " with every function) and ", size.stack, " of stack",
                       size.state > 0 ? text(", and ", size.state, " for each state") : "",
                       size.cycles > 0 ? text(", and ", size.cycles, " cycles on an AVR") : "",
                       size.error > 0
                           ? text("; it differs from the model by up to ", std::setprecision(2),
                                  size.error, " standard deviations")
                           : "");
  }
};

}  // namespace bpnn
