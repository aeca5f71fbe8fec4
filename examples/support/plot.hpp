#pragma once

#include <filesystem>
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
};

/// Writes `stem`.csv, and draws `stem`.png if gnuplot is installed.
void plot(const std::filesystem::path& stem, const Axes& axes, std::vector<Series> all);

}  // namespace example
