#pragma once

#include <bpnn/core/in_order.hpp>
#include <bpnn/data/columns/dataset_builder.hpp>
#include <bpnn/io/csv/blocks.hpp>
#include <bpnn/io/csv/reading_impl.hpp>
#include <bpnn/io/csv/table_inputs.hpp>
#include <bpnn/io/table.hpp>

namespace bpnn {

namespace detail {

inline Dataset table_dataset(const Table& table, const DatasetOptions& options,
                             const Schema* model) try {
  // Codes are read as they are written, since 1.10 is not 1.1.
  const ColumnNames names(table.names());
  std::vector<bool> as_text(table.columns());
  for (const std::string& name : options.categorical) {
    as_text[names.by_name_or_number(name)] = true;
  }
  for (std::size_t i = 0; model != nullptr && i < model->inputs.size(); ++i) {
    if (const Column& column = model->inputs[i]; !column.is_number() && names.has(column.name)) {
      as_text[names.by_name(column.name)] = true;
    }
  }
  std::vector<SourceColumn> columns;
  for (std::size_t c = 0; c < table.columns(); ++c) {
    columns.push_back(table.column(c, as_text[c]));
  }
  Indices lines(table.rows());
  for (std::size_t r = 0; r < lines.size(); ++r) {
    lines[r] = table.line(r);
  }
  Dataset data = build_dataset({std::move(columns), std::move(lines)}, options, model);
  for (auto place = data.notices.begin(); const std::string& note : table.notes()) {
    place = data.notices.insert(place, "The reader " + note + '.') + 1;
  }
  return data;
} catch (const DataError& error) {
  reject_file(table.source(), error.cause());
}

/// The `model` must guess gaps.
inline Predictions predict_rows(const Model& model, const Table& table, const TableInputs& inputs,
                                double level, bool keeps_inputs = false) {
  const std::vector<std::size_t>& empty_lines = table.empty_lines();
  const std::size_t rows = table.rows() + empty_lines.size();
  const std::size_t outputs = model.outputs();

  Predictions all{Array<double>::from_shape({rows, outputs}), {}};
  if (model.has_intervals()) {
    all.bounds = {all.values, all.values};
  }
  if (keeps_inputs) {
    all.inputs.resize({rows, model.inputs()});
  }
  all.outside_range.resize(rows);
  all.messages.reserve(rows);
  constexpr std::size_t batch_values = 1U << 17U;  // a megabyte of inputs at a time
  const std::size_t batch_rows = std::max<std::size_t>(1, batch_values / model.inputs());
  for (std::size_t first = 0, empty = 0; first < rows; first += batch_rows) {
    auto x = Array<double>::from_shape({std::min(batch_rows, rows - first), model.inputs()});
    for (std::size_t r = first; r < first + x.shape()[0]; ++r) {
      double* const sample = &x(r - first, 0);
      const std::size_t row = r - empty;
      const bool is_empty = row == table.rows() ||
                            (empty < empty_lines.size() && empty_lines[empty] < table.line(row));
      Remark remark = is_empty ? inputs.write_empty(sample) : inputs.write(row, sample);
      all.lines.push_back(is_empty ? empty_lines[empty++] : table.line(row));
      all.messages.push_back(std::move(remark.message));
      all.outside_range[r] = std::move(remark.outside_range);
    }
    if (keeps_inputs) {
      std::ranges::copy(x.storage(), &all.inputs(first, 0));
    }
    const std::span values(&all.values(first, 0), x.shape()[0] * outputs);
    if (model.has_intervals()) {
      const Interval bounds = model.interval(x, level, values);
      std::ranges::copy(bounds.lower.storage(), &all.bounds.lower(first, 0));
      std::ranges::copy(bounds.upper.storage(), &all.bounds.upper(first, 0));
    } else {
      model.predict(x, values);
    }
  }
  for (std::size_t r = 0; r < rows && !model.classes().empty(); ++r) {
    const double* const shares = &all.values(r, 0);
    all.labels.push_back(model.classes()[std::max_element(shares, shares + outputs) - shares]);
  }
  return all;
}

struct PredictedBlock {
  TableBlock block;
  TableInputs inputs;
  Predictions predictions;

  PredictedBlock(const Model& model, TableBlock rows, const StreamOptions& options)
      : block(std::move(rows)),
        inputs(model, {block.table, block.date_orders}),
        predictions(predict_rows(model, block.table, inputs, options.level, options.keep_inputs)) {}
};

}  // namespace detail

std::string column_name(const Table& table, const std::string& name_or_number) try {
  const detail::ColumnNames names(table.names());
  return names[names.by_name_or_number(name_or_number)];
} catch (const detail::DataError& error) {
  detail::reject_file(table.source(), error.cause());
}

Dataset dataset(const Table& table, const DatasetOptions& options) {
  return detail::table_dataset(table, options, nullptr);
}

Dataset dataset(const Table& table, const Schema& model_schema, const DatasetOptions& options) {
  return detail::table_dataset(table, options, &model_schema);
}

Predictions predict(const Model& model, const Table& table, double level) try {
  const detail::TableInputs inputs(model, {table});
  inputs.require_readable();
  return detail::predict_rows(model.guessing_gaps(), table, inputs, level);
} catch (const detail::DataError& error) {
  detail::reject_file(table.source(), error.cause());
}

void predict_stream(const Model& model, std::istream& in, const BlockHandler& handle,
                    const StreamOptions& options, const std::string& source) try {
  if (options.block_bytes == 0) {
    detail::reject("block_bytes: expected at least 1, got 0");
  }
  const Model guessing = model.guessing_gaps();
  detail::TableBlocks blocks(in, source, options.table, model.schema().inputs, options.block_bytes,
                             options.blocks_ahead);
  detail::Readability readability;
  detail::work_in_order(
      detail::thread_count(options.threads), [&] { return blocks.next(); },
      [&](detail::TableBlock block) {
        const auto done =
            std::make_shared<const detail::PredictedBlock>(guessing, std::move(block), options);
        return [&readability, done, finish = handle(done->block.table, done->predictions)] {
          done->inputs.tell(readability);
          if (done->block.is_last) {
            readability.require();
          }
          if (finish) {
            finish();
          }
        };
      });
} catch (const detail::DataError& error) {
  detail::reject_file(source, error.cause());
}

void predict_stream(const Model& model, const std::filesystem::path& path,
                    const BlockHandler& handle, const StreamOptions& options) {
  std::ifstream in = detail::open_to_read(path);
  predict_stream(model, in, handle, options, detail::path_text(path));
}

}  // namespace bpnn
