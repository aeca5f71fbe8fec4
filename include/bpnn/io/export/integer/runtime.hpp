#pragma once

#include <bpnn/io/export/integer/arithmetic.hpp>

// The code with which an integer header runs networks. It reads the words of `IntegerPrinter` from
// start to end. The functions are small, since on an AVR each long-lived value costs code.
namespace bpnn::detail {

/// What the code needs to know of a model. In C these are macros.
struct IntegerShape {
  /// The optional steps. The words say which apply at each place.
  // clang-format off
  enum Step : std::uint16_t {
    Flag = 1, Logarithmic = 2, Clipped = 4, MarksGaps = 8, Lookup = 16, Embedded = 32, Leaky = 64,
    Curved = 128, Softmax = 256, Exponential = 512, Shared = 1024, Shifted = 2048, Grouped = 4096,
    Last = 8192, Noise = 16384, Spread = 32768,
  };
  // clang-format on

  std::uint16_t Inputs = 0;
  std::uint16_t Outputs = 0;
  std::uint16_t Widest = 1;    ///< Features, or units of a hidden layer.
  std::uint16_t MostSums = 1;  ///< Outputs of a network.
  /// The steps that each list uses. The compiler drops the code of the others.
  std::uint16_t PredictionSteps = 0;
  std::uint16_t IntervalSteps = 0;
};

/// The working memory, as C declares it.
inline constexpr const char* integer_state_code = R"(
typedef struct {
  const uint16_t* words; /* the next to read */
  const uint16_t* group; /* the offsets of a known group */
  const int32_t* x;
  int16_t *values, *end; /* that the next layer takes */
  int32_t y[$_OUTPUTS], sums[@MostSums], sigma[$_OUTPUTS], spread[$_OUTPUTS];
  int16_t units[2 * @Widest];
} @State;
)";

struct IntegerNetworks : IntegerArithmetic, IntegerShape {
  struct State {
    explicit State(const IntegerShape& shape)
        : y(shape.Outputs),
          sums(shape.MostSums),
          sigma(shape.Outputs),
          spread(shape.Outputs),
          units(std::size_t{2} * shape.Widest) {}

    const std::uint16_t* words = nullptr;
    const std::uint16_t* group = nullptr;
    const std::int32_t* x = nullptr;
    std::int16_t* values = nullptr;
    std::int16_t* end = nullptr;
    std::vector<std::int32_t> y, sums, sigma, spread;
    std::vector<std::int16_t> units;
  };

  // clang-format off
  // NOLINTBEGIN(readability-*,modernize-use-nullptr)
  BPNN_SHARED_CODE(reader_code,
    // Returns the words that it passes.
    const uint16_t* skip(State* at, size_t count) {
      const uint16_t* const words = at->words;
      at->words = words + count;
      return words;
    }

    uint16_t next(State* at) { return word_at(skip(at, 1)); }
    int32_t next_long(State* at) { return long_at(skip(at, 2)); }
    int32_t next_limited(State* at, int32_t value) { return limited(value, skip(at, 4)); }

    // The value plus a constant, times a power of two.
    int32_t next_scaled(State* at, int32_t value) {
      const uint16_t* const words = skip(at, 3);
      return shifted(value + long_at(words), (int8_t)word_at(words + 2));
    }
  )

  // A number is first saturated, and then becomes a *position* from 0 to 2^30. Its centre and its
  // knots are positions too, so its scale costs no multiplication.
  BPNN_SHARED_CODE(feature_code,
    // It takes the value plus 32768, as curves and lookups give it.
    void put(State* at, uint16_t raised) { *at->end++ = (int16_t)(raised ^ 0x8000u); }

    // Below the low end, the tangent continues the logarithm. It adds LogE times the ratio.
    int32_t warped(int32_t position, const uint16_t* ends) {
      const uint16_t ratio = fraction((uint32_t)position, (uint32_t)long_at(ends));
      return logarithm((uint32_t)limited(position, ends)) + ratio + between(0, (uint16_t)LogE, ratio);
    }

    uint16_t clip(int32_t beyond_centre, const uint16_t* bound) {
      const uint8_t below = beyond_centre < 0;
      const uint32_t distance = (uint32_t)(below ? -beyond_centre : beyond_centre);
      const uint16_t size = unit_curve(ClipCurve, fraction(distance, distance + (uint32_t)long_at(bound)));
      return (uint16_t)(below ? 0x8000u - size : 0x8000u + size);
    }

    // Each row holds the distance from the knot before, and the outputs at its own. Before the first
    // knot, `earlier` is that row too.
    void look_up(State* at, uint32_t position) {
      const uint16_t stride = next(at);
      const uint16_t *row = skip(at, next(at)), *earlier = row;
      uint32_t distance;
      while (position >= (distance = (uint32_t)long_at(row)) && row + stride != at->words) {
        position -= distance;
        earlier = row;
        row += stride;
      }
      const uint16_t along = fraction(position, distance);
      for (uint16_t k = 2; k < stride; ++k) put(at, between(word_at(earlier + k), word_at(row + k), along));
    }

    // The sum of the rows that some inputs name. One-hot encoding stores only the value of its 1.
    void embed(State* at, const int32_t* x) {
      const uint16_t count = next(at), width = next(at), one = next(at);
      const int32_t rows = next_long(at);
      for (uint16_t k = 0; k < width; ++k) {
        const uint16_t* const column = skip(at, (size_t)rows);
        uint16_t sum = 0x8000u;
        for (uint16_t i = 0; i < count; ++i) {
          if (x[i] == (int32_t)k) sum = (uint16_t)(sum + one);
          if (x[i] >= 0 && x[i] < rows) sum = (uint16_t)(sum + word_at(column + (size_t)x[i]));
        }
        put(at, sum);
      }
    }

    void encode_number(State* at, int32_t x, uint8_t steps) {
      const uint8_t missing = x == Missing;
      int32_t position = next_scaled(at, next_limited(at, x));
      if (steps & Logarithmic) position = next_scaled(at, warped(position, skip(at, 4)));
      const int32_t centre = next_long(at);
      if (missing) position = centre;
      put(at, (steps & Clipped) ? clip(position - centre, skip(at, 2)) : (uint16_t)shifted(position, -14));
      if (steps & MarksGaps) put(at, missing ? 0xFFFFu : 1);
      if (steps & Lookup) look_up(at, (uint32_t)position);
    }

    // Puts the features of one input. Inputs past those of x come from y.
    void encode(State* at, uint16_t used) {
      const uint16_t input = next(at);
      const int32_t* const x = (used & Noise) && input >= Inputs ? &at->y[0] + (input - Inputs) : at->x + input;
      const uint8_t steps = (uint8_t)(next(at) & used);
      if (steps & Embedded) embed(at, x);
      else if (steps & Flag) put(at, *x > 0 ? 0xFFFFu : 1);
      else encode_number(at, *x, steps);
    }
  )

  BPNN_SHARED_CODE(network_code,
    int32_t unit(State* at, const int16_t* values, uint16_t count) {
      return next_scaled(at, dot(skip(at, count), values, count));
    }

    // ReLU is nothing but the limits. A curve is stored where it is first used. The last layer
    // writes at->sums. Returns the layer's steps.
    uint16_t layer(State* at, uint16_t used) {
      const int16_t* const values = at->values;
      const uint16_t count = (uint16_t)(at->end - values), steps = next(at) & used;
      const uint16_t *const ends = skip(at, 4), *points = ends;
      int32_t* sum = &at->sums[0];
      at->values = at->end = values == &at->units[0] ? &at->units[Widest] : &at->units[0];
      if (steps & Curved) {
        skip(at, next(at));
        points = at->words;
        points -= next(at);
      }
      for (uint16_t units = next(at); units > 0; --units) {
        int32_t z = unit(at, values, count);
        if ((steps & Leaky) && z < 0) z = times(z, 655);
        z = limited(z, ends);
        if (steps & Last) *sum++ = z;
        else put(at, (steps & Curved) ? curve(points + (uint16_t)(z >> 16), (uint16_t)z) : (uint16_t)((uint16_t)z ^ 0x8000u));
      }
      return steps;
    }

    // Scales values from 0 to Largest so that they add up to Certain.
    void normalise(int32_t* values, uint16_t count) {
      int32_t total = 0;
      for (uint16_t j = 0; j < count; ++j) total = total < Largest ? total + values[j] : total;
      for (uint16_t j = 0; j < count; ++j) values[j] = times(Certain, fraction((uint32_t)values[j], (uint32_t)total));
    }

    void softmax(int32_t* values, uint16_t count) {
      int32_t top = -Largest;
      for (uint16_t j = 0; j < count; ++j) top = values[j] > top ? values[j] : top;
      for (uint16_t j = 0; j < count; ++j) values[j] = power(values[j] - top) >> 10;
      normalise(values, count);
    }

    // Leaves the outputs of the next network in at->sums, and returns their number.
    uint16_t network(State* at, uint16_t used) {
      uint16_t steps;
      at->values = at->end = &at->units[0];
      for (uint16_t inputs = next(at); inputs > 0; --inputs) encode(at, used);
      do steps = layer(at, used); while (!(steps & Last));
      const uint16_t count = next(at);
      if (steps & Softmax) softmax(&at->sums[0], count);
      return MostSums > 1 ? count : 1;
    }

    // Adds each network's share to the totals. With the step Spread, they gather the networks'
    // standard deviations about at->y instead.
    void networks(State* at, uint16_t used, int32_t* totals) {
      for (uint16_t k = 0; k < Outputs; ++k) totals[k] = 0;
      for (uint16_t left = next(at); left > 0; --left) {
        const int32_t *sum = &at->sums[0], *const end = sum + network(at, used);
        for (; sum != end; ++sum) {
          const uint16_t output = next(at), k = Outputs > 1 ? output : 0, steps = next(at) & used;
          int32_t value = (steps & Exponential) ? power(*sum) : *sum;
          if (steps & Shared) {
            const uint16_t share = next(at), root = next(at);
            if (used & Spread) {
              value = saturated(value - at->y[k]);
              totals[k] = hypotenuse(totals[k], times(value < 0 ? -value : value, root));
            }
            value = times(value, share);
          }
          if (!(used & Spread)) totals[k] = saturated(totals[k] + value);
        }
      }
    }

    // start + step, or start * 2^step.
    int32_t moved(int32_t start, int32_t step, uint16_t steps) {
      return (steps & Exponential) ? grown(start, step) : saturated(start + step);
    }

    void move_by_group(State* at) {
      const int32_t position = at->x[next(at)], rows = next_long(at);
      at->group = position >= 0 && position < rows ? at->words + (size_t)position * 2 * Outputs : 0;
      at->words += (size_t)rows * 2 * Outputs;
      for (uint16_t k = 0; k < Outputs; ++k) {
        const uint16_t steps = next(at);
        if (at->group) at->y[k] = moved(at->y[k], long_at(at->group + 2 * k), steps);
      }
      if (next(at) && at->group) normalise(&at->y[0], Outputs);
    }

    // Leaves the prediction in at->y, or returns 0 if an input is missing that must not be.
    int mean(State* at, const uint16_t* words, const int32_t* x, int with_spread) {
      at->words = words;
      at->x = x;
      for (uint16_t required = next(at); required > 0; --required) {
        if (x[next(at)] == Missing) return 0;
      }
      words = at->words;
      networks(at, PredictionSteps, &at->y[0]);
      if (with_spread) {
        at->words = words;
        networks(at, PredictionSteps | Spread, &at->spread[0]);
      }
      for (uint16_t k = 0; (PredictionSteps & Shifted) && k < Outputs; ++k) at->y[k] = saturated(at->y[k] + next_long(at));
      if (PredictionSteps & Grouped) move_by_group(at);
      for (uint16_t k = 0; k < Outputs; ++k) at->y[k] = next_limited(at, at->y[k]);
      return 1;
    }

    void predict_by_networks(State* at, const uint16_t* words, const int32_t* x, int32_t* y) {
      const int answered = mean(at, words, x, 0);
      for (uint16_t k = 0; k < Outputs; ++k) y[k] = answered ? at->y[k] : Missing;
    }
  )
  // NOLINTEND(readability-*,modernize-use-nullptr)
  // clang-format on
};

}  // namespace bpnn::detail
