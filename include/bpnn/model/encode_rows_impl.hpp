#pragma once

#include <bpnn/core/large_pages.hpp>
#include <bpnn/data/columns/source_rows.hpp>
#include <bpnn/model/encode_rows.hpp>
#include <bpnn/model/model_inputs.hpp>

namespace bpnn {

namespace detail {

/// Typed columns as the rows of `ModelInputs`.
struct TypedRows {
  const SourceRows& source;

  const ColumnNames& names() const { return source.names; }
  std::size_t size() const { return source.rows(); }

  const SourceColumn& column(std::size_t position, bool /*as_text*/) const {
    return source.columns[position];
  }

  std::string written(std::size_t row, std::size_t position) const {
    return cell_text(source.columns[position], row);
  }

  std::string place(std::size_t row, std::size_t position) const {
    return text("row ", row + 1, ", column ", in_quotes(source.names[position]));
  }
};

}  // namespace detail

EncodedRows encode_rows(const Model& model, std::vector<SourceColumn> columns) {
  const detail::SourceRows source(std::move(columns));
  const detail::ModelInputs<detail::TypedRows> inputs(model, {source});
  inputs.require_readable();
  const std::size_t width = model.inputs();
  EncodedRows encoded{Array<double>::from_shape({source.rows(), width})};
  detail::ask_for_large_pages(encoded.inputs.data(), encoded.inputs.size());
  for (std::size_t r = 0; r < source.rows(); ++r) {
    if (Remark remark = inputs.write(r, encoded.inputs.data() + r * width);
        !remark.message.empty()) {
      encoded.remarks.push_back(std::move(remark));
    }
  }
  return encoded;
}

}  // namespace bpnn
