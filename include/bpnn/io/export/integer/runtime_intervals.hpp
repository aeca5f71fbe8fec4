#pragma once

#include <bpnn/io/export/integer/runtime.hpp>

// The code of an integer header's interpolated tables, range check and intervals.
namespace bpnn::detail {

struct IntegerRuntime : IntegerNetworks {
  /// Where a value lies, beside what training saw of its column.
  enum Place : std::uint8_t { Unseen, Below, Above, Inside };
  /// In the head of a table.
  static constexpr std::uint16_t AxisWords = 8;
  /// Marks a node of an axis's tree that holds the offset of a knot's values.
  static constexpr std::uint16_t Leaf = 0x8000;

  // clang-format off
  // NOLINTBEGIN(readability-*)
  // Each segment of an axis is a half of a half, and so on, of its span. So the leading bits of an
  // input lead through a tree to its segment, and the others are the fraction of the way along it.
  BPNN_SHARED_CODE(table_code,
    uint16_t locate(const uint16_t* table, const uint16_t* axis, int32_t x, uint16_t* along) {
      const int32_t low = long_at(axis), high = long_at(axis + 2);
      *along = 0;
      if (x == Missing) return word_at(axis + 4);
      uint32_t rest = x < low ? 0 : (uint32_t)(x > high ? high : x) - (uint32_t)low;
      const uint8_t unused = (uint8_t)word_at(axis + 5);
      if (unused & 16) rest <<= 16; // an AVR moves whole bytes at once, but shifts bit by bit
      if (unused & 8) rest <<= 8;
      rest <<= unused & 7;
      uint16_t node = word_at(axis + 6);
      for (; node < Leaf; rest <<= 1) {
        if (rest & 0x80000000u) ++node;
        node = word_at(table + node);
      }
      *along = (uint16_t)(rest >> 16);
      return node;
    }

    int32_t on_line(const uint16_t* values, uint16_t along) {
      const int32_t from = long_at(values);
      return from + times(long_at(values + 2 * Outputs) - from, along);
    }

    // Of one input or two. Returns 0 if an input is missing that must not be.
    int interpolate(const uint16_t* table, const int32_t* x, int32_t* y) {
      uint16_t along, across = 0;
      const uint16_t first = locate(table, table, x[0], &along);
      const uint16_t second = Inputs > 1 ? locate(table, table + AxisWords, x[Inputs - 1], &across) : (uint16_t)Leaf;
      const int answered = first != 0 && second != 0;
      const uint16_t* values = table + (first & (Leaf - 1u)) + (second & (Leaf - 1u));
      for (uint16_t k = 0; k < Outputs; ++k, values += 2) {
        int32_t value = answered ? on_line(values, along) : Missing;
        if (Inputs > 1 && answered) value += times(on_line(values + word_at(table + AxisWords + 7), along) - value, across);
        y[k] = value;
      }
      return answered;
    }
  )

  BPNN_SHARED_CODE(range_code,
    // Compares the next column with its range. `excess` counts from the first integer beyond that.
    uint8_t compare(State* at, int32_t* excess) {
      const int32_t* const x = at->x + next(at);
      const uint16_t categories = next(at);
      uint8_t place = (uint8_t)next(at);
      const int32_t nearest = next_limited(at, *x);
      *excess = 0;
      for (uint16_t i = 0; i < categories; ++i) {
        if (x[i] > 0) place = Inside;
      }
      if (categories > 0 || *x == Missing) return place;
      if (*x == nearest) return Inside;
      const uint32_t distance = *x < nearest ? (uint32_t)nearest - (uint32_t)*x : (uint32_t)*x - (uint32_t)nearest;
      *excess = distance > (uint32_t)Largest ? Largest : (int32_t)distance - 1;
      return *x < nearest ? Below : Above;
    }

    int outside(State* at, const uint16_t* words, const int32_t* x) {
      int32_t excess;
      at->words = words;
      at->x = x;
      for (uint16_t columns = next(at); columns > 0; --columns) {
        if (compare(at, &excess) != Inside) return 1;
      }
      return 0;
    }
  )

  // Both ways leave the prediction in at->y and sigma in at->sigma, or return 0.
  BPNN_SHARED_CODE(table_sigma_code,
    int read_table(const uint16_t* table, const int32_t* x, int32_t* y) { return interpolate(table, x, y); }

    int sigma_by_table(State* at, const uint16_t* prediction, const uint16_t* interval, const int32_t* x) {
      at->x = x;
      at->words = interval + 1 + word_at(interval);
      return read_table(prediction, x, &at->y[0]) && read_table(interval + 1, x, &at->sigma[0]);
    }
  )

  BPNN_SHARED_CODE(network_sigma_code,
    int sigma_by_networks(State* at, const uint16_t* prediction, const uint16_t* interval, const int32_t* x) {
      if (!mean(at, prediction, x, (IntervalSteps & Spread) != 0)) return 0;
      at->words = interval;
      networks(at, (uint16_t)((IntervalSteps & (Spread - 1)) | Noise), &at->sigma[0]);
      for (uint16_t k = 0; k < Outputs; ++k) {
        const int32_t noise = saturated(at->sigma[k] + next_long(at));
        at->sigma[k] = noise < 0 ? -noise : noise;
        if (IntervalSteps & Spread) {
          const int32_t divisor = (next(at) & Exponential) ? logarithm((uint32_t)at->y[k]) : 0;
          at->sigma[k] = hypotenuse(at->sigma[k], grown(at->spread[k], next_long(at) - divisor));
        }
      }
      for (uint16_t k = 0; (PredictionSteps & Grouped) && k < Outputs; ++k) {
        const int32_t narrowing = next_long(at);
        if (at->group) at->sigma[k] = grown(at->sigma[k], narrowing);
      }
      return 1;
    }
  )

  BPNN_SHARED_CODE(ends_code,
    // For each output and each Place outside, a column has a constant and a factor on the excess.
    void widen(State* at) {
      int32_t excess;
      const uint8_t place = compare(at, &excess);
      for (uint16_t k = 0; k < Outputs; ++k, at->words += 4 * Inside) {
        if (place == Inside) continue;
        const uint16_t* const terms = at->words + 4 * place;
        at->sigma[k] = hypotenuse(at->sigma[k], as_size(long_at(terms) + grown(excess, long_at(terms + 2))));
      }
    }

    int32_t next_end(State* at, int32_t y, int32_t reach) {
      return next_limited(at, (next(at) & Exponential) ? grown(y, reach) : y + reach);
    }

    void ends(State* at, int answered, int32_t* lower, int32_t* upper) {
      for (uint16_t columns = answered ? next(at) : 0; columns > 0; --columns) widen(at);
      for (uint16_t k = 0; k < Outputs; ++k) {
        lower[k] = upper[k] = Missing;
        if (!answered) continue;
        const int32_t reach = grown(at->sigma[k], next_long(at));
        const uint16_t* const words = at->words;
        lower[k] = next_end(at, at->y[k], -reach);
        at->words = words;
        upper[k] = next_end(at, at->y[k], reach);
      }
    }
  )
  // NOLINTEND(readability-*)
  // clang-format on
};

}  // namespace bpnn::detail
