#pragma once

#include <bpnn/data/cells/date_order.hpp>
#include <bpnn/data/columns/names.hpp>
#include <bpnn/io/csv/decimal_marks.hpp>
#include <bpnn/io/csv/reader.hpp>
#include <bpnn/io/streams.hpp>
#include <deque>

namespace bpnn::detail {

/// Some rows of a table, with what the rows around them show.
struct TableBlock {
  Table table;
  std::map<std::size_t, DateOrder> date_orders{};  // by the column's position
  bool is_last = false;
};

/// Reads a stream block by block for a model. The decimal mark and the order of dates are
/// properties of a whole table, so it reads ahead, and throws if later rows overturn what earlier
/// ones showed.
class TableBlocks {
 public:
  /// `in` and the model's `columns` must outlive it.
  TableBlocks(std::istream& in, const std::string& source, const TableOptions& options,
              const std::vector<Column>& columns, std::size_t block_bytes, std::size_t blocks_ahead)
      : in_(in),
        source_(source),
        options_(options),
        columns_(columns),
        block_bytes_(block_bytes),
        blocks_ahead_(blocks_ahead),
        reader_(source, options) {}

  std::optional<TableBlock> next() {
    while (!has_ended_ && ahead_.size() <= blocks_ahead_) {
      read_more();
    }
    if (ahead_.empty()) {
      return std::nullopt;
    }
    TableBlock block{std::move(ahead_.front()), {}, has_ended_ && ahead_.size() == 1};
    ahead_.pop_front();
    if (!options_.decimal) {
      settle_decimal_mark(block.table);
    }
    for (auto& [position, dates] : dates_) {
      block.date_orders[position] = settle_order(dates);
    }
    return block;
  }

 private:
  struct Dates {
    const Column& column;
    OrderEvidence evidence;
    DateOrder used = DateOrder::unknown;
  };

  void read_more() {
    // A row that is longer than a block is looked at anew each time, so the pieces then double.
    std::string bytes(std::max(block_bytes_, reader_.waiting()), '\0');
    const std::size_t size = read_some(in_, source_, bytes.data(), bytes.size());
    has_ended_ = size < bytes.size();
    bytes.resize(size);
    if (auto table = reader_.add(std::move(bytes), has_ended_)) {
      keep(std::move(*table));
    }
    if (has_ended_) {
      keep(reader_.finish());
    }
  }

  void keep(Table table) {
    if (!options_.decimal) {
      marks_.add(table);
    }
    if (!std::exchange(has_begun_, true) && options_.date_order == DateOrder::unknown) {
      find_dates(ColumnNames(table.names()));
    }
    for (auto& [position, dates] : dates_) {
      dates.evidence.add(table.column(position, true));
    }
    ahead_.push_back(std::move(table));
  }

  void find_dates(const ColumnNames& names) {
    for (const Column& column : columns_) {
      if (column.kind == Column::Kind::date && column.calendar.has_dates &&
          names.has(column.name)) {
        const std::size_t position = names.by_name(column.name);
        dates_.emplace(position, Dates{column, OrderEvidence({names[position]})});
      }
    }
  }

  void settle_decimal_mark(Table& table) {
    if (marks_.overturns(used_marks_)) {
      reject_data("later numbers show that the first ones were misread; set the decimal mark");
    }
    marks_.apply(table, reader_.separator());
    used_marks_ = marks_;
  }

  static DateOrder settle_order(Dates& dates) {
    const DateOrder order = dates.evidence.order_beside(dates.column.calendar);
    if (dates.used != DateOrder::unknown && dates.used != order) {
      reject_data("the first dates of ", in_quotes(dates.column.name), " were read ",
                  order_text(dates.used), ", but later ones look ", order_text(order), "; set ",
                  option_name("date_order"));
    }
    return dates.used = order;
  }

  std::istream& in_;
  std::string source_;
  TableOptions options_;
  const std::vector<Column>& columns_;
  std::size_t block_bytes_;
  std::size_t blocks_ahead_;

  TableReader reader_;
  std::deque<Table> ahead_;
  bool has_begun_ = false;
  bool has_ended_ = false;
  DecimalMarks marks_;
  DecimalMarks used_marks_;             // for the latest block
  std::map<std::size_t, Dates> dates_;  // by the column's position
};

}  // namespace bpnn::detail
