#pragma once

#include <bpnn/core/hide_macros.inc>

#include <bpnn/data/columns.hpp>
#include <bpnn/io/csv/table.hpp>
#include <bpnn/io/files.hpp>
#include <bpnn/model/model.hpp>
#include <functional>

// From delimited text to a `Table`, and from there to a `Dataset` or to predictions.
namespace bpnn {

/// The name under which a `Dataset` knows a column that is given by name or by number from 1.
BPNN_API std::string column_name(const Table& table, const std::string& name_or_number);

/// Turns a table into rows to fit or to test on. Text is read as dates, numbers with
/// units, categories or words, gaps are kept, and identifiers are left out or become the group.
/// `Dataset::notices` tells of each such decision. Throws `FileError` for what is wrong with the
/// table, and `std::invalid_argument` for the options.
BPNN_API Dataset dataset(const Table& table, const DatasetOptions& options);

/// The same for testing or refitting a model with this schema. Its targets and inputs are taken
/// from the table by name, so the options need only give a weight or a group, unless it has no
/// names.
BPNN_API Dataset dataset(const Table& table, const Schema& model_schema,
                         const DatasetOptions& options);

/// A model's answers for a table. Each field has one entry for each row, including the empty rows.
struct Predictions {
  Array<double> values;               ///< (rows, outputs), or a classifier's probabilities.
  Interval bounds;                    ///< Shaped like `values`, if the model has intervals.
  std::vector<std::string> labels{};  ///< The likeliest class. Empty unless it is a classifier.
  /// The columns whose value is unlike any in training: beyond the range, new, or missing.
  std::vector<std::vector<std::string>> outside_range{};
  std::vector<std::string> messages{};  ///< What was guessed or is outside the range. Often empty.
  std::vector<std::size_t> lines{};     ///< Where the row begins in the file.
  /// (rows, inputs), as `Model::guessing_gaps` took them. Only `StreamOptions::keep_inputs` fills
  /// it.
  Array<double> inputs{};

  /// The number of rows.
  std::size_t rows() const { return lines.size(); }
};

/// Predicts every row of a table, whose columns are matched by name. Unlike `Model::predict`, it
/// answers even where a value is missing or a category is new, and says so in the row's message.
/// `level` is the share of measurements that the intervals should contain. Throws `FileError` if a
/// column is absent.
BPNN_API Predictions predict(const Model& model, const Table& table, double level = 0.95);

/// How `predict_stream` reads and predicts.
struct StreamOptions {
  TableOptions table{};                 ///< As for `read_table`.
  double level = 0.95;                  ///< As for `predict`.
  std::size_t threads = 0;              ///< 0 means every core. The results do not depend on it.
  std::size_t block_bytes = 1U << 20U;  ///< About how much of the text makes one block.
  /// How many blocks are read before one is predicted, to learn the decimal mark and date order.
  std::size_t blocks_ahead = 16;
  bool keep_inputs = false;  ///< Whether to fill `Predictions::inputs`, as for `explain`.
};

/// Gets a block of rows and its predictions, on several threads at once. It returns what must be
/// done in the order of the rows, such as writing. Those functions are called one at a time, while
/// both arguments still exist.
using BlockHandler = std::function<std::function<void()>(const Table&, const Predictions&)>;

/// `predict` for a table of any length, in memory that does not grow with it. The last block has
/// the `notes` on the whole table. Throws what `read_table` and `predict` would, but perhaps after
/// some blocks were handled, and also if late rows show that early ones were misread.
BPNN_API void predict_stream(const Model& model, const std::filesystem::path& path,
                             const BlockHandler& handle, const StreamOptions& options = {});

/// The same from the rest of a stream. `source` names it in messages.
BPNN_API void predict_stream(const Model& model, std::istream& in, const BlockHandler& handle,
                             const StreamOptions& options = {},
                             const std::string& source = "stream");

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/io/table_impl.hpp>
#endif

#include <bpnn/core/restore_macros.inc>
