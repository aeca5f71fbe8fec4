#pragma once

#include <bpnn/core/errors.hpp>
#include <locale>
#include <sstream>

namespace bpnn::detail {

std::string joined(std::initializer_list<Printable> parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  for (const Printable& part : parts) {
    part.write_to(out);
  }
  return out.str();
}

void reject_with(std::initializer_list<Printable> parts) {
  throw std::invalid_argument(text("bpnn: ", joined(parts)));
}

}  // namespace bpnn::detail
