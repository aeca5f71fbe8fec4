#pragma once

#include "command_line.hpp"
#include "plot.hpp"
#include "targets.hpp"

// Printing and plotting that several experiments share.
namespace example {

double rmse(const Values& predicted, const Values& actual);

/// The classic error E of each epoch: a sum over the rows, where bpnn's loss is a mean.
Values summed_errors(const bpnn::Report& report, std::size_t rows);

/// Says whether E reached the goal, and what the finished network scores.
void print_outcome(const bpnn::Report& report, std::size_t rows, double goal);

/// The share of the starts that reached the goal, and their medians.
void print_starts(const std::vector<bpnn::Report>& reports, bool has_goal = true);

void plot_errors(const std::filesystem::path& stem, const std::string& title,
                 std::vector<Series> errors);

void plot_surface(const std::filesystem::path& stem, const std::string& title, const Array& points,
                  const Array& heights);

/// Gathers several fits of one curve, and draws the fits, the error curves and the residuals.
class CurveFigures {
 public:
  CurveFigures(std::string title, const Array& x, const Array& y, const Array& test_x,
               const Array& test_y);
  /// Also prints the test error.
  void add(const std::string& name, const bpnn::Report& report, const Array& predicted);
  void draw(const std::filesystem::path& stem) const;

 private:
  std::string title_;
  std::vector<Series> fits_;  // the target and the samples come first
  std::vector<Series> errors_;
  std::vector<Series> residuals_;
};

}  // namespace example
