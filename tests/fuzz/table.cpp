// Any bytes must give a table or a FileError.

#include <bpnn/io/table.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) try {
  const bpnn::Table table(std::string(bytes, bytes + size), "fuzz");
  for (std::size_t c = 0; c < table.columns(); ++c) {
    table.text(table.rows() - 1, c);
    if (table.is_numeric(c)) {
      table.numbers({c});
    }
  }
  table.find("a");
  return 0;
} catch (const bpnn::FileError&) {
  return 0;
}
