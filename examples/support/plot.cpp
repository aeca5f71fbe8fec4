#include "plot.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <map>
#include <numeric>
#include <sstream>

#include "csv.hpp"
#include "process.hpp"

namespace example {
namespace {

namespace fs = std::filesystem;

/// Within single quotes gnuplot expands nothing, so the text cannot become a command.
std::string literal(const std::string& text) {
  std::string quoted = "'";
  for (const char c : text) {
    // gnuplot misreads a doubled quote at the very start, so use the typographic apostrophe.
    quoted +=
        c == '\'' ? "\xE2\x80\x99" : std::string(1, static_cast<unsigned char>(c) < ' ' ? ' ' : c);
  }
  return quoted + "'";
}

void write_file(const fs::path& path, const std::string& content) {
  std::ofstream out(path, std::ios::binary);
  out << content << std::flush;
  if (!out) {
    throw std::runtime_error("cannot write " + path.string());
  }
}

std::string point(const Series& series, std::size_t i, char separator) {
  return csv_number(series.x[i]) + separator + csv_number(series.y[i]) + separator +
         (series.z.empty() ? "" : csv_number(series.z[i]));
}

std::string table(const std::vector<Series>& all) {
  std::string out = "series,x,y,z\n";
  for (const Series& series : all) {
    for (std::size_t i = 0; i < series.y.size(); ++i) {
      out += csv_text(series.name) + ',' + point(series, i, ',') + '\n';
    }
  }
  return out;
}

std::string drawing(const Series& series) {
  switch (series.style) {
    case Style::line:
      return "with lines linewidth 2";
    case Style::points:
      return series.y.size() > 200 ? "with points pointtype 7 pointsize 0.4"
                                   : "with points pointtype 7";
    case Style::band:
      return "using 1:2:3 with filledcurves fillcolor '#c6dbef'";
    case Style::surface:
      return "with pm3d";
    case Style::regions:
      return "using 1:2:3 with image";
    case Style::counts:
      return "using 1:2:4 with image";
  }
  return "";
}

/// Names along an axis, slanted if they would not fit side by side.
std::string ticks(char axis, const std::vector<std::string>& names) {
  if (names.empty()) {
    return "";
  }
  constexpr std::size_t letters_across = 40;
  std::ostringstream out;
  std::size_t longest = 0;
  out << "set " << axis << "tics scale 0 (";
  for (std::size_t i = 0; i < names.size(); ++i) {
    // A tick's label is a format, in which %% stands for %.
    std::string label;
    for (const char c : names[i]) {
      label.append(c == '%' ? 2 : 1, c);
    }
    out << (i > 0 ? ", " : "") << literal(label) << ' ' << i;
    longest = std::max(longest, names[i].size());
  }
  const double last = static_cast<double>(names.size()) - 0.5;
  out << ')'
      << (axis == 'x' && longest * names.size() > letters_across ? " rotate by 45 right" : "")
      << (names.size() > 15 ? " font ',8'" : "") << "\nset " << axis << "range ["
      << (axis == 'x' ? -0.5 : last) << ':' << (axis == 'x' ? last : -0.5) << "]\n";
  return out.str();
}

/// A round step that gives a narrow panel at most six numbers along x, so that they do not overlap.
std::string tick_step(const Panel& panel) {
  const Values& x = panel.series[0].x;
  const double least = x.empty() ? 0 : (std::ranges::max(x) - std::ranges::min(x)) / 4;
  if (!std::isnormal(least) || !panel.axes.x_ticks.empty()) {
    return "autofreq";
  }
  if (!panel.axes.time_format.empty()) {
    return csv_number(1.3 * least);
  }
  const double decade = std::pow(10, std::floor(std::log10(least)));
  const double digit = least / decade;
  return csv_number(decade * (digit < 1.2 ? 1 : digit < 2.4 ? 2 : digit < 6 ? 5 : 10));
}

std::string data_block(const Series& series) {
  std::map<double, double> row_totals;
  for (std::size_t i = 0; series.style == Style::counts && i < series.y.size(); ++i) {
    row_totals[series.y[i]] += series.z[i];
  }
  const auto side = static_cast<std::size_t>(std::sqrt(series.y.size()));
  std::string block;
  for (std::size_t i = 0; i < series.y.size(); ++i) {
    block += point(series, i, ' ');
    if (series.style == Style::counts) {
      block += ' ' + csv_number(series.z[i] > 0 ? series.z[i] / row_totals[series.y[i]] : 0);
    }
    block += series.style == Style::surface && (i + 1) % side == 0 ? "\n\n" : "\n";
  }
  return block;
}

std::string commands(const Axes& axes, const std::vector<Series>& all) {
  const Style first = all.front().style;
  std::ostringstream out;
  out << "set grid\nset title " << literal(axes.title) << "\nset xlabel " << literal(axes.x)
      << "\nset ylabel " << literal(axes.y) << '\n'
      << (axes.log_y ? "set logscale y\n" : "") << ticks('x', axes.x_ticks)
      << ticks('y', axes.y_ticks);
  if (!axes.time_format.empty()) {
    // Widened to the next ticks, the range could be twice that of the data.
    out << "set xtics time format " << literal(axes.time_format) << "\nset autoscale xfix\n";
  }
  if (axes.y_range) {
    out << "set yrange [" << csv_number(axes.y_range->first) << ':'
        << csv_number(axes.y_range->second) << "]\n";
  }
  if (first == Style::surface) {
    out << "set zlabel 'z'\nset xyplane 0\nset pm3d depthorder border linewidth 0.2\n"
        << "set palette defined (0 '#3b528b', 1 '#21918c', 2 '#fde725')\n";
  } else if (first == Style::regions) {
    out << "set palette defined (0 '#e6d0f0', 1 '#c8ecdc', 2 '#cfe6f8')\nunset colorbox\n"
        << "set autoscale fix\n";
  } else if (first == Style::counts) {
    out << "set palette defined (0 'white', 1 '#6baed6')\nset cbrange [0:1]\nunset colorbox\n"
        << "unset grid\n";
  }
  std::string command = first == Style::surface ? "splot " : "plot ";
  for (std::size_t s = 0; s < all.size(); ++s) {
    const std::string block = "$data" + std::to_string(s);
    out << block << " << END\n" << data_block(all[s]) << "END\n";
    command +=
        (s > 0 ? ", " : "") + block + ' ' + drawing(all[s]) + " title " + literal(all[s].name);
    if (all[s].style == Style::counts) {
      command += ", " + block +
                 " using 1:2:($3 > 0 ? sprintf('%.0f', $3) : '') with labels notitle" +
                 (axes.x_ticks.size() > 8 ? " font ',7'" : "");
    }
  }
  return out.str() + command + '\n';
}

}  // namespace

void plot(const fs::path& stem, const Axes& axes, std::vector<Series> all) {
  std::erase_if(all, [](const Series& series) { return series.y.empty(); });
  if (all.empty()) {
    return;
  }
  for (Series& series : all) {
    if (series.x.empty()) {
      series.x.resize(series.y.size());
      std::iota(series.x.begin(), series.x.end(), 1);
    }
  }
  const std::string base = stem.string();
  fs::create_directories(fs::absolute(stem).parent_path());
  write_file(base + ".csv", table(all));
  const auto picture = run_program(
      "gnuplot", "set terminal pngcairo size 800,500 noenhanced\nset key below height 1\n" +
                     commands(axes, all));
  if (picture) {
    write_file(base + ".png", *picture);
    std::cout << "  drew " << base << ".png\n";
  } else {
    fs::remove(base + ".png");
    std::cout << "  gnuplot is not installed: wrote only " << base << ".csv\n";
  }
}

std::optional<std::string> draw_panels(const std::vector<Panel>& panels, std::size_t columns) {
  const std::size_t rows = (panels.size() + columns - 1) / columns;
  const std::size_t height = panels[0].axes.y_ticks.size() > 10 ? 480 : 330;  // room for a matrix
  std::ostringstream script;
  script << "set terminal pngcairo size " << columns * height * 4 / 3 << ',' << rows * height
         << " noenhanced font ',10'\nset rmargin 5\nset multiplot layout " << rows << ',' << columns
         << '\n';
  for (const Panel& panel : panels) {
    script
        << "unset xtics\nunset ytics\nset xtics numeric format '% h' norotate scale 1 font '' "
        << tick_step(panel) << '\n'
        << "set ytics autofreq scale 1 font ''\nset autoscale\nset key below samplen 1 height 1\n"
        << commands(panel.axes, panel.series);
  }
  return run_program("gnuplot", script.str() + "unset multiplot\n");
}

}  // namespace example
