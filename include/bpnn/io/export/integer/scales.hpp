#pragma once

#include <bpnn/io/export/integer/arithmetic.hpp>
#include <bpnn/io/export/precision.hpp>

// What the integers of a header stand for.
namespace bpnn::detail {

/// A value is the integer times 10 to the power of `exponent`. It saturates at `low` and `high`.
struct IntegerScale {
  /// One count is at most this share of a value's usual variation, if the integers reach so far.
  static constexpr double resolution = 1e-4;

  int exponent = 0;
  std::int32_t low = 0;
  std::int32_t high = 1;

  /// The greatest exponent that resolves this `variation`, unless `size` then passes `most_counts`.
  static int exponent_for(double variation, double size, double most_counts) {
    const double wanted = std::max(std::floor(std::log10(resolution * variation)),
                                   std::ceil(std::log10(size / most_counts)));
    return std::isfinite(wanted) ? static_cast<int>(wanted) : 0;
  }

  /// Dividing by a power of ten gives the same double as reading the decimal does.
  double real(double counts) const {
    return exponent < 0 ? counts / std::pow(10.0, -exponent) : counts * std::pow(10.0, exponent);
  }
  double counts(double value) const { return IntegerScale{-exponent}.real(value); }
  double step() const { return real(1); }

  double value_of(std::int32_t integer) const {
    return integer == IntegerArithmetic::Missing ? missing_value : real(integer);
  }
  std::int32_t nearest(double value) const {
    return static_cast<std::int32_t>(std::clamp<double>(std::round(counts(value)), low, high));
  }

  /// The same for the integers from `least` to `most`, or the nearest one if there is none.
  IntegerScale within(double least, double most,
                      std::int32_t limit = std::numeric_limits<std::int32_t>::max()) const {
    const IntegerScale all{exponent, -limit, limit};
    IntegerScale inner{exponent, all.nearest(least), all.nearest(most)};
    inner.low += real(inner.low) < least && inner.low < inner.high ? 1 : 0;
    inner.high -= real(inner.high) > most && inner.low < inner.high ? 1 : 0;
    return inner;
  }
};

/// What is known of one input, from the model's ranges, names and encoders.
struct IntegerInput {
  enum class Kind { number, flag, position, word, cycle };

  Kind kind = Kind::number;
  IntegerScale scale{};
  const InputEncoding* encoding = nullptr;  ///< One of those that read it, if any does.
};

class InputScaling {
 public:
  /// A model without ranges is taken to get inputs within so many scales of their centres.
  static constexpr double assumed_scales = 8;
  /// A number saturates this share of its training range beyond it, where new rows still fall.
  static constexpr double reach = 0.1;
  /// The exponent of the phase, sine and cosine of a date.
  static constexpr int cycle_exponent = -5;

  explicit InputScaling(const ModelParts& parts)
      : parts_(parts), inputs_(parts.inputs), readers_(parts.inputs) {
    for (const ColumnDomain& column : parts.domain) {
      readers_[column.first].column = &column;
      const Kind further = column.is_position ? Kind::word : Kind::cycle;
      for (std::size_t i = column.categories > 0 ? 0 : 1; i < column.inputs(); ++i) {
        inputs_[column.first + i].kind = column.categories > 0 ? Kind::flag : further;
      }
      if (column.is_position) {
        mark_positions(column.first, 1, static_cast<std::size_t>(column.high) + 1);
      }
    }
    for (std::size_t first = 0; const Column& column : parts.schema.inputs) {
      read_column(column, std::exchange(first, first + column.inputs()));
    }
    for (const auto* networks : {&parts.members, &parts.uncertainty.networks}) {
      for (const Member& member : *networks) {
        read_encoder(member.encoder);
      }
    }
    if (const Embedding& table = parts.offsets.table; table.width > 0) {
      mark_positions(table.input, 1, table.rows());
    }
    for (std::size_t i = 0; i < parts.inputs; ++i) {
      if (inputs_[i].kind == Kind::number) {
        inputs_[i].scale = number_scale(i);
      } else if (inputs_[i].kind == Kind::cycle) {
        inputs_[i].scale = IntegerScale{cycle_exponent}.within(-1, 1);
      }
    }
  }

  /// They point into the model's parts.
  const std::vector<IntegerInput>& inputs() const { return inputs_; }

 private:
  using Kind = IntegerInput::Kind;

  struct Readers {
    const ColumnDomain* column = nullptr;
    std::vector<const InputEncoding*> encodings{};
  };

  void mark_positions(std::size_t first, std::size_t count, std::size_t rows) {
    for (std::size_t i = first; i < std::min(first + count, parts_.inputs); ++i) {
      inputs_[i].kind = count > 1 || inputs_[i].kind == Kind::word ? Kind::word : Kind::position;
      inputs_[i].scale.high = std::max(inputs_[i].scale.high, static_cast<std::int32_t>(rows) - 1);
    }
  }

  void read_column(const Column& column, std::size_t first) {
    if (column.has_positions()) {
      mark_positions(first, 1, column.categories.size());
      mark_positions(first + 1, column.word_inputs, column.words.size());
      return;
    }
    for (std::size_t i = column.is_one_hot() ? 0 : 1; i < column.inputs(); ++i) {
      inputs_[first + i].kind = column.kind == Column::Kind::date ? Kind::cycle : Kind::flag;
    }
  }

  void read_encoder(const Encoder& encoder) {
    for (const InputEncoding& one : encoder.inputs) {
      if (one.input < parts_.inputs) {
        readers_[one.input].encodings.push_back(&one);
        inputs_[one.input].encoding = readers_[one.input].encodings.front();
      }
    }
    for (const Embedding& one : encoder.embeddings) {
      mark_positions(one.input, one.count, one.rows());
    }
  }

  Bounds range_of(const Readers& readers) const {
    Bounds range{readers.encodings.empty() ? 0 : Bounds{}.high,
                 readers.encodings.empty() ? 0 : Bounds{}.low};
    for (const InputEncoding* one : readers.encodings) {
      // So many on the log scale could pass all that an int32_t holds.
      const double most =
          std::min(assumed_scales, one->log_from > 0 ? 7 / one->scale : assumed_scales);
      range = {std::min(range.low, one->unscaled(-most)),
               std::max(range.high, one->unscaled(most))};
    }
    if (const ColumnDomain* const column = readers.column) {
      const double margin = reach * (column->high - column->low);
      range = {column->low - margin, column->high + margin};
    }
    // A logarithm's tangent is followed only to zero, and on that scale the margin would be vast.
    if (std::ranges::any_of(readers.encodings, [](const auto* one) { return one->log_from > 0; })) {
      const double least = std::max(0.0, readers.column == nullptr ? 0 : readers.column->low / 2);
      range = {std::max(range.low, least), std::max(range.high, least)};
    }
    return range;
  }

  IntegerScale number_scale(std::size_t input) const {
    const Readers& readers = readers_[input];
    const Bounds range = range_of(readers);
    const double size = std::max(std::abs(range.low), std::abs(range.high));
    double usual = range.high > range.low ? (range.high - range.low) / 4 : size;
    double finest = usual;
    for (const InputEncoding* one : readers.encodings) {
      const bool logarithm = one->log_from > 0;
      usual =
          std::min(usual, one->scale * (logarithm ? std::max(one->unscaled(0), one->log_from) : 1));
      finest = std::min(finest, one->scale * (logarithm ? one->log_from : 1));
    }
    constexpr double most = std::numeric_limits<std::int32_t>::max();
    const bool stays_whole = readers.column != nullptr && readers.column->is_whole &&
                             std::abs(readers.column->middle) < most &&
                             range.high - range.low < most / 2;
    // The span from -size to size must fit too.
    const IntegerScale scale{stays_whole ? 0
                                         : IntegerScale::exponent_for(finest, size, most / 2.2)};
    if (constexpr double coarsest = 0.005; !stays_whole && !readers.encodings.empty() &&
                                           usual > 0 && scale.step() > coarsest * usual) {
      reject_integer(column_text("input", input, exported_input_names(parts_.schema)),
                     " varies by only ", usual, " but reaches ", size,
                     "; subtract a constant from it or remove its outliers before fitting");
    }
    // Half a count at the least value moves a logarithm by step / (4 * finest) of its scale.
    if (!stays_whole && readers.column != nullptr && finest < usual &&
        scale.step() > 0.02 * finest) {
      reject_integer(column_text("input", input, exported_input_names(parts_.schema)),
                     " spans too many powers of ten; fit with its logarithm instead");
    }
    return scale.within(range.low, range.high);
  }

  const ModelParts& parts_;
  std::vector<IntegerInput> inputs_;
  std::vector<Readers> readers_;
};

}  // namespace bpnn::detail
