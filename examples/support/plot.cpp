#include "plot.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <numeric>
#include <sstream>

#include "csv.hpp"

extern char** environ;  // only some systems declare it

namespace example {
namespace {

namespace fs = std::filesystem;

/// Within single quotes gnuplot expands nothing, so the text cannot become a command.
std::string literal(const std::string& text) {
  std::string quoted = "'";
  for (const char c : text) {
    // gnuplot misreads a doubled quote at the very start, so use the typographic apostrophe.
    quoted += c == '\'' ? "’" : std::string(1, static_cast<unsigned char>(c) < ' ' ? ' ' : c);
  }
  return quoted + "'";
}

void write_file(const fs::path& path, const std::string& content) {
  std::ofstream out(path);
  out << content << std::flush;
  if (!out) {
    throw std::runtime_error("cannot write " + path.string());
  }
}

std::string point(const Series& series, std::size_t i, char separator) {
  return csv_number(series.x[i]) + separator + csv_number(series.y[i]) + separator +
         (series.z.empty() ? "" : csv_number(series.z[i])) + '\n';
}

std::string table(const std::vector<Series>& all) {
  std::string out = "series,x,y,z\n";
  for (const Series& series : all) {
    for (std::size_t i = 0; i < series.y.size(); ++i) {
      out += csv_text(series.name) + ',' + point(series, i, ',');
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
  }
  return "";
}

std::string script(const Axes& axes, const std::vector<Series>& all) {
  const Style first = all.front().style;
  std::ostringstream out;
  out << "set terminal pngcairo size 800,500 noenhanced\nset grid\nset key below height 1\n"
      << "set title " << literal(axes.title) << "\nset xlabel " << literal(axes.x)
      << "\nset ylabel " << literal(axes.y) << '\n'
      << (axes.log_y ? "set logscale y\n" : "");
  if (first == Style::surface) {
    out << "set zlabel 'z'\nset xyplane 0\nset pm3d depthorder border linewidth 0.2\n"
        << "set palette defined (0 '#3b528b', 1 '#21918c', 2 '#fde725')\n";
  } else if (first == Style::regions) {
    out << "set palette defined (0 '#e6d0f0', 1 '#c8ecdc', 2 '#cfe6f8')\nunset colorbox\n"
        << "set autoscale fix\n";
  }
  std::string command = first == Style::surface ? "splot " : "plot ";
  for (std::size_t s = 0; s < all.size(); ++s) {
    const Series& series = all[s];
    const auto side = static_cast<std::size_t>(std::sqrt(series.y.size()));
    out << "$data" << s << " << END\n";
    for (std::size_t i = 0; i < series.y.size(); ++i) {
      const bool ends_grid_row = series.style == Style::surface && (i + 1) % side == 0;
      out << point(series, i, ' ') << (ends_grid_row ? "\n" : "");
    }
    out << "END\n";
    command += (s > 0 ? ", $data" : "$data") + std::to_string(s) + ' ' + drawing(series) +
               " title " + literal(series.name);
  }
  return out.str() + command + '\n';
}

/// Files are handed over as standard input and output, so no path passes through any parser.
bool run_gnuplot(const fs::path& commands, const fs::path& picture) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 0, commands.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, picture.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
  std::string program = "gnuplot";
  std::array<char*, 2> arguments{program.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  int status = 0;
  if (error == 0 && (waitpid(child, &status, 0) < 0 || status != 0)) {
    throw std::runtime_error("gnuplot could not run " + commands.string());
  }
  return error == 0;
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
  write_file(base + ".gp", script(axes, all));
  if (run_gnuplot(base + ".gp", base + ".png")) {
    std::cout << "  drew " << base << ".png\n";
  } else {
    fs::remove(base + ".png");
    std::cout << "  gnuplot is not installed: wrote only " << base << ".csv\n";
  }
  fs::remove(base + ".gp");
}

}  // namespace example
