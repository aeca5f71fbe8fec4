// Any bytes must give a table and a dataset, or one of the documented errors.

#include <bpnn/data/conform.hpp>
#include <bpnn/io/table.hpp>

namespace {

/// A dataset must line up with its own schema, and be unchanged by that.
void check_dataset(const bpnn::Table& table, const bpnn::DatasetOptions& options) {
  bpnn::Dataset data;
  try {
    data = bpnn::dataset(table, options);
  } catch (const bpnn::FileError&) {
    return;
  } catch (const std::invalid_argument&) {
    return;
  }
  const bpnn::Dataset same = bpnn::detail::conform(data, data.schema);
  if (same.inputs.shape() != data.inputs.shape() || data.lines.size() != data.rows() ||
      same.schema.classes != data.schema.classes) {
    std::abort();
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) try {
  const bpnn::Table table(std::string(bytes, bytes + size), "fuzz");
  const std::string last = std::to_string(table.columns());
  check_dataset(table, {.targets = {last}, .drop_outliers = true});
  check_dataset(table, {.targets = {last}, .categorical = {"1"}, .classify = true});
  check_dataset(table, {.targets = {last}, .group = "1", .weight = "2"});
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
