#pragma once

#include <bpnn/core/errors.hpp>
#include <ostream>

namespace bpnn {

/// The memory that an exported header needs, in bytes. The constants are counted exactly. The code
/// is estimated for an 8-bit AVR at -Os, with the arithmetic and maths functions that it links.
struct ExportSize {
  std::size_t flash = 0;       ///< For a program that calls only `NAME_predict`.
  std::size_t full_flash = 0;  ///< With the interval, the range check and the self-test too.
  std::size_t stack = 0;       ///< For the function that needs the most.

  /// Prints all three as a phrase.
  friend std::ostream& operator<<(std::ostream& out, const ExportSize& size) {
    return out << detail::text("about ", size.flash, " bytes of flash (", size.full_flash,
                               " with every function) and ", size.stack, " of stack");
  }
};

}  // namespace bpnn
