#pragma once

#include <bpnn/data/view.hpp>

// The standards of a calibration: a few settings, each measured several times. Readings are noisy,
// so the rows of one standard are close, and seldom equal.
namespace bpnn::detail {

/// Two ends, and two between them to hold out.
inline constexpr std::size_t least_standards = 4;
/// Repeats of one standard scatter by less than this share of a column's standard deviation.
inline constexpr double most_scatter = 0.1;

/// Divides sorted values into clumps, which are much narrower than the gaps around them.
class Clumps {
 public:
  explicit Clumps(const std::vector<double>& sorted)
      : sorted_(sorted),
        keys_(sorted.size()),
        resolution_(1e-3 * (sorted.back() - sorted.front())) {
    for (std::size_t i = 1; i < sorted.size(); ++i) {
      resolution_ = gap_before(i) > 0 ? std::min(resolution_, gap_before(i)) : resolution_;
    }

    divide(0, sorted.size(), std::numeric_limits<double>::infinity());
  }

  /// For each value, the position of the first in its clump.
  const Indices& keys() const { return keys_; }

 private:
  /// Takes the values as one clump, or divides them at their widest gap, whichever sets them apart
  /// more. Returns how much that is, summed over the values. `apart` is their distance from others.
  double divide(std::size_t first, std::size_t end, double apart) {
    constexpr double least_ratio = 3;

    if (end - first == 1) {
      keys_[first] = first;
      return 0;
    }
    const double width = sorted_[end - 1] - sorted_[first];
    const double ratio = apart / std::max(width, resolution_);
    const double whole = std::isfinite(ratio) && ratio >= least_ratio
                             ? static_cast<double>(end - first) * std::log(ratio)
                             : 0;
    std::size_t cut = first + 1;
    for (std::size_t i = cut; i < end; ++i) {
      cut = gap_before(i) > gap_before(cut) ? i : cut;
    }
    const double parts = width == 0
                             ? -1
                             : divide(first, cut, std::min(gap_before(first), gap_before(cut))) +
                                   divide(cut, end, std::min(gap_before(cut), gap_before(end)));
    if (whole > parts) {
      std::fill(&keys_[first], keys_.data() + end, first);
    }
    return std::max(whole, parts);
  }

  double gap_before(std::size_t i) const {
    return i == 0 || i == sorted_.size() ? std::numeric_limits<double>::infinity()
                                         : sorted_[i] - sorted_[i - 1];
  }

  const std::vector<double>& sorted_;
  Indices keys_;
  double resolution_;  // the least width of a clump, since rounded values tie by chance
};

/// Rows that clump along one column.
struct Standards {
  std::size_t column;
  Indices rows;  ///< In the order of that column.
  Indices keys;  ///< For each row of the data, the first row of its clump.
  std::size_t count;

  /// The moments of one column of a matrix in each clump, in order.
  std::vector<Moments> moments(const double* values, std::size_t stride) const {
    std::vector<Moments> all;
    for (const std::size_t row : rows) {
      (keys[row] == row ? all.emplace_back() : all.back()).add(values[row * stride]);
    }
    return all;
  }

  /// The greatest deviation within the clumps of any of these columns, over its whole deviation.
  double scatter(const double* values, std::size_t stride, std::size_t columns) const {
    double most = 0;
    for (std::size_t c = 0; c < columns && most < most_scatter; ++c) {
      Moments within;
      Moments between;
      for (const Moments& one : moments(values + c, stride)) {
        within.add(one.deviation(), one.total());
        between.add(one.mean(), one.total());
      }
      const double own = within.root_mean_square();
      most = std::fmax(most, own / std::hypot(own, between.deviation()));
    }
    return most;
  }

  /// Whether a noisy reading meets known targets, or no column varies by more than noise. The first
  /// target must also rise or fall throughout, as a calibration does.
  bool are_repeats(const DatasetView& data) const {
    const std::vector<Moments> targets = moments(data.y, data.targets);
    double path = 0;
    for (std::size_t i = 1; i < count; ++i) {
      path += std::abs(targets[i].mean() - targets[i - 1].mean());
    }
    if (path >= (1 + most_scatter) * std::abs(targets.back().mean() - targets.front().mean())) {
      return false;
    }
    const double of_targets = scatter(data.y, data.targets, data.targets);
    return (of_targets < most_scatter / 10 &&
            scatter(data.x + data.columns()[column].first, data.inputs, 1) > 0) ||
           std::max(of_targets, scatter(data.x, data.inputs, data.inputs)) < most_scatter;
  }
};

/// The standards, if nearly all of the `rows` repeat some.
inline std::optional<Standards> find_standards(const DatasetView& data, Indices rows) {
  constexpr std::size_t most_rows = 2000;
  if (data.has_classes() || rows.size() > most_rows) {
    return std::nullopt;
  }
  const auto columns = data.columns();
  for (std::size_t c = 0; c < columns.size(); ++c) {
    const DatasetView::ColumnSpan& span = columns[c];

    const auto value = [&](std::size_t row) { return data.row(row)[span.first]; };
    if (!span.column.is_number() ||
        std::ranges::any_of(rows, [&](std::size_t row) { return std::isnan(value(row)); })) {
      continue;
    }
    std::ranges::sort(rows, {}, value);
    std::vector<double> sorted(rows.size());
    std::ranges::transform(rows, sorted.begin(), value);
    const Indices keys = Clumps(sorted).keys();
    Indices sizes(keys.size());
    for (const std::size_t key : keys) {
      ++sizes[key];
    }
    const auto count = [&](std::size_t size) {
      return static_cast<std::size_t>(std::ranges::count(sizes, size));
    };
    const std::size_t clumps = sizes.size() - count(0);
    if (clumps - count(1) >= least_standards && 5 * count(1) < rows.size()) {
      Standards found{c, rows, Indices(data.rows), clumps};
      for (std::size_t i = 0; i < rows.size(); ++i) {
        found.keys[rows[i]] = rows[keys[i]];
      }
      if (found.are_repeats(data)) {
        return found;
      }
    }
  }
  return std::nullopt;
}

/// Whether the rows with one value of this column are also alike in their targets.
inline bool fixes_targets(const DatasetView& data, std::size_t column) {
  const DatasetView::ColumnSpan span = data.columns()[column];
  const auto precedes = [&](std::size_t a, std::size_t b) {
    return values_precede({data.row(a) + span.first, span.count()}, data.row(b) + span.first);
  };
  Standards named{column, first_indices(data.rows), Indices(data.rows), 0};
  std::ranges::sort(named.rows, precedes);
  for (std::size_t first = named.rows.front(); const std::size_t row : named.rows) {
    named.keys[row] = first = precedes(first, row) ? row : first;
  }
  return named.scatter(data.y, data.targets, data.targets) < most_scatter;
}

/// The columns that only name or number the standards, beside a reading that tells them apart too.
inline Indices names_of_standards(const DatasetView& data) {
  const std::optional<Standards> standards = find_standards(data, first_indices(data.rows));
  const auto columns = data.columns();
  Indices names;
  bool has_reading = false;
  for (std::size_t c = 0; standards && c < columns.size(); ++c) {
    const auto& [first, column] = columns[c];
    const std::vector<double> values = distinct_values(data.values_of(c));
    const bool counts = values.size() == standards->count && values.front() == 1 &&
                        values.back() == static_cast<double>(values.size());
    if ((column.is_number() ? counts : !column.categories.empty()) && fixes_targets(data, c)) {
      names.push_back(c);
    } else if (column.is_number() && values.size() > 1) {
      has_reading =
          has_reading || standards->scatter(data.x + first, data.inputs, 1) < most_scatter;
    }
  }
  return has_reading ? names : Indices{};
}

}  // namespace bpnn::detail
