#pragma once

#include <bit>
#include <bpnn/io/export/integer/interface.hpp>
#include <bpnn/io/export/integer/runtime_intervals.hpp>
#include <optional>

namespace bpnn::detail {

/// Makes the interpolated table that `IntegerRuntime::interpolate` reads, for a function of one
/// input or two. It halves each segment along which the function is not straight enough.
class IntegerGrid {
 public:
  /// The integers at each point of a function, unrounded, and the size of an error of 1 in each.
  struct Values {
    std::vector<double> counts;
    std::vector<double> variation;
  };
  using Function = std::function<Values(const Array<double>& rows)>;

  /// The table will keep these `directions` exactly, of which there may be none.
  IntegerGrid(const IntegerInterface& integers, Function function, std::vector<int> directions)
      : function_(std::move(function)),
        directions_(std::move(directions)),
        is_classifier_(!integers.model().classes().empty()),
        outputs_(integers.outputs().size()) {
    for (std::size_t i = 0; i < integers.inputs().size(); ++i) {
      const IntegerScale& scale = integers.scale_of(i);
      const auto span = static_cast<std::uint64_t>(std::int64_t{scale.high} - scale.low);
      const std::uint64_t end = std::max<std::uint64_t>(2, std::bit_ceil(span + 1));
      axes_[i] = {scale,
                  static_cast<std::int64_t>(span),
                  integers.takes_gaps(i),
                  {0, static_cast<std::int64_t>(end)}};
    }
    inputs_ = integers.inputs().size();
  }

  /// Nothing if an error of `aim` takes more than `most_bytes`.
  std::optional<Words> words(double aim, std::size_t most_bytes) {
    for (bool split = true; std::exchange(split, false);) {
      for (std::size_t a = 0; a < inputs_; ++a) {
        split = refine(a, aim) || split;
        if (bytes() > most_bytes) {
          return std::nullopt;
        }
      }
    }
    return written();
  }

 private:
  static constexpr std::int64_t gap = -1;

  struct Axis {
    IntegerScale scale{};
    std::int64_t span = 0;
    bool takes_gaps = false;
    std::vector<std::int64_t> knots{0};  // counted from the low end

    /// A gap comes first, so that every place but the last has a next one.
    std::vector<std::int64_t> places() const {
      std::vector<std::int64_t> all(takes_gaps ? 1 : 0, gap);
      all.insert(all.end(), knots.begin(), knots.end());
      return all;
    }
  };

  std::size_t bytes() const {
    return 4 * (outputs_ * axes_[0].places().size() * axes_[1].places().size() +
                axes_[0].knots.size() + axes_[1].knots.size() + IntegerRuntime::AxisWords);
  }

  /// At each of the `places` of axis `a`, for each of the `others` of the other axis.
  Values evaluate(std::size_t a, const std::vector<std::int64_t>& places,
                  const std::vector<std::int64_t>& others) const {
    auto rows = Array<double>::from_shape({places.size() * others.size(), inputs_});
    for (std::size_t r = 0; r < rows.shape()[0]; ++r) {
      for (std::size_t i = 0; i < inputs_; ++i) {
        const std::int64_t place = i == a ? places[r % places.size()] : others[r / places.size()];
        const IntegerScale& scale = axes_[i].scale;
        rows(r, i) =
            place == gap ? missing_value : scale.real(static_cast<double>(scale.low + place));
      }
    }
    return function_(rows);
  }

  /// The last knot lies beyond the range, where errors do not count.
  bool is_straight(std::size_t a, std::int64_t from, std::int64_t to, double aim) const {
    const std::int64_t last = std::min(to - 1, axes_[a].span);
    const std::int64_t tests = std::min<std::int64_t>(inputs_ == 1 ? 31 : 7, last - from);
    std::vector<std::int64_t> places{from, to};
    for (std::int64_t t = 1; t <= tests; ++t) {
      places.push_back(t == tests ? last : from + (last - from) * t / tests);
    }
    std::vector<std::int64_t> others = axes_[1 - a].places();
    for (std::int64_t& other : others) {
      other = std::min(other, axes_[1 - a].span);
    }
    const auto [counts, variation] = evaluate(a, places, others);
    for (std::size_t at = 0; at < counts.size(); ++at) {
      const std::size_t p = at / outputs_ % places.size();
      const double* const ends = &counts[at - p * outputs_];
      const double along = static_cast<double>(places[p] - from) / static_cast<double>(to - from);
      if (std::abs(std::lerp(ends[0], ends[outputs_], along) - counts[at]) > aim * variation[at]) {
        return false;
      }
    }
    return true;
  }

  bool refine(std::size_t a, double aim) {
    std::vector<std::int64_t> knots{0};
    for (const std::int64_t to : std::span(axes_[a].knots).subspan(1)) {
      if (const std::int64_t from = knots.back();
          from < axes_[a].span && !is_straight(a, from, to, aim)) {
        knots.push_back((from + to) / 2);
      }
      knots.push_back(to);
    }
    return std::exchange(axes_[a].knots, knots).size() < knots.size();
  }

  /// Rounding in a model's own arithmetic must not reverse a direction.
  void keep_directions(std::vector<double>& counts) const {
    for (std::size_t a = 0, stride = outputs_; a < directions_.size(); ++a) {
      const std::size_t places = axes_[a].places().size();
      for (std::size_t at = 0; at < counts.size(); ++at) {
        const int direction = directions_[a] * (is_classifier_ && at % outputs_ == 0 ? -1 : 1);
        if (at / stride % places > (axes_[a].takes_gaps ? 1U : 0U) &&
            direction * (counts[at] - counts[at - stride]) < 0) {
          counts[at] = counts[at - stride];
        }
      }
      stride *= places;
    }
  }

  /// Returns the node for the segments from knot `first` to knot `last`.
  static std::uint16_t add_tree(const Axis& axis, std::size_t first, std::size_t last,
                                const std::function<std::uint16_t(std::size_t)>& leaf,
                                Words& words) {
    if (last == first + 1) {
      return leaf(first);
    }
    const auto half =
        std::ranges::lower_bound(axis.knots, (axis.knots[first] + axis.knots[last]) / 2);
    const auto middle = static_cast<std::size_t>(half - axis.knots.begin());
    const std::uint16_t lower = add_tree(axis, first, middle, leaf, words);
    const std::uint16_t upper = add_tree(axis, middle, last, leaf, words);
    words.insert(words.end(), {lower, upper});
    return static_cast<std::uint16_t>(words.size() - 2);
  }

  /// The head of each axis, the values, and the trees.
  Words written() const {
    std::vector<double> counts = evaluate(0, axes_[0].places(), axes_[1].places()).counts;
    keep_directions(counts);
    Words words;
    words.resize(inputs_ * IntegerRuntime::AxisWords);
    std::size_t start = words.size();
    for (const double value : counts) {
      words.add_long(value);
    }
    for (std::size_t a = 0, stride = 2 * outputs_; a < inputs_; ++a, start = 0) {
      const Axis& axis = axes_[a];
      const auto leaf = [&](std::size_t knot) {
        return static_cast<std::uint16_t>(IntegerRuntime::Leaf + start +
                                          (knot + (axis.takes_gaps ? 1 : 0)) * stride);
      };
      Words head;
      head.add_long(axis.scale.low);
      head.add_long(axis.scale.high);
      head.add(axis.takes_gaps ? IntegerRuntime::Leaf + start : 0);
      head.add(32 - std::countr_zero(static_cast<std::uint64_t>(axis.knots.back())));
      head.add(add_tree(axis, 0, axis.knots.size() - 1, leaf, words));
      head.add(stride);
      std::ranges::copy(head, &words[a * IntegerRuntime::AxisWords]);
      stride *= axis.places().size();
    }
    return words;
  }

  Function function_;
  std::vector<int> directions_;
  bool is_classifier_;  // whose directions are those of the second class
  std::size_t outputs_;
  std::size_t inputs_ = 0;
  std::array<Axis, 2> axes_;  // without a second input, that axis has one place
};

}  // namespace bpnn::detail
