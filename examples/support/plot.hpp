#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace example {

/// Numbers from a vector or any xtensor expression.
struct Values : std::vector<double> {
  Values() = default;
  template <class Range>
  Values(const Range& range) : vector(range.begin(), range.end()) {}
};

enum class Style {
  line,
  points,
  band,     // from y up to z
  surface,  // z over a square grid whose x varies fastest
  regions,  // the same grid, seen from above and coloured by z
  counts,   // cells at x and y, labelled with z and shaded by its share of their row
};

struct Series {
  std::string name;
  Values x;  // if empty, counts from 1
  Values y;
  Style style = Style::line;
  Values z{};
};

struct Axes {
  std::string title;
  std::string x = "x";
  std::string y = "y";
  bool log_y = false;
  std::vector<std::string> x_ticks{};  // names for x = 0, 1, 2 and so on
  std::vector<std::string> y_ticks{};  // likewise, from the top down
  std::optional<std::pair<double, double>> y_range{};
  std::string time_format{};  // as for strftime, if x is seconds since the start of 1970
};

struct Panel {
  Axes axes;
  std::vector<Series> series;
};

/// Writes `stem`.csv, and draws `stem`.png if gnuplot is installed.
void plot(const std::filesystem::path& stem, const Axes& axes, std::vector<Series> all);

/// The bytes of one PNG with the panels in rows, or nothing if gnuplot is not installed.
std::optional<std::string> draw_panels(const std::vector<Panel>& panels, std::size_t columns);

}  // namespace example
