#include "results.hpp"

#include <algorithm>
#include <iostream>

namespace example {
namespace {

template <class Measure>
double median(const std::vector<bpnn::Report>& reports, Measure measure) {
  std::vector<double> values(reports.size());
  std::ranges::transform(reports, values.begin(), measure);
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace

double rmse(const Values& predicted, const Values& actual) {
  double total = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    total += std::pow(predicted[i] - actual[i], 2);
  }
  return std::sqrt(total / static_cast<double>(actual.size()));
}

Values summed_errors(const bpnn::Report& report, std::size_t rows) {
  Values errors = report.history;
  for (double& error : errors) {
    error *= static_cast<double>(rows);
  }
  return errors;
}

void print_outcome(const bpnn::Report& report, std::size_t rows, double goal) {
  std::cout << "  " << (report.stop == bpnn::Stop::goal ? "reached" : "MISSED") << " the goal E < "
            << goal << " in " << report.epochs << " epochs";
  if (report.stop == bpnn::Stop::diverged) {
    std::cout << ": " << report.stop;
  } else if (!report.history.empty()) {
    std::cout << "; running E " << summed_errors(report, rows).back();
  }
  std::cout << "; E of the finished network " << report.loss * static_cast<double>(rows) << '\n';
}

void print_starts(const std::vector<bpnn::Report>& reports, bool has_goal) {
  const auto reached = std::ranges::count(reports, bpnn::Stop::goal, &bpnn::Report::stop);
  std::cout << "  of " << reports.size() << " starts, ";
  if (has_goal) {
    std::cout << 100 * static_cast<double>(reached) / static_cast<double>(reports.size())
              << "% reach the goal; median epochs "
              << median(reports, [](const auto& run) { return static_cast<double>(run.epochs); })
              << "; ";
  }
  std::cout << "median training RMSE "
            << median(reports, [](const auto& run) { return std::sqrt(2 * run.loss); }) << '\n';
}

void plot_errors(const std::filesystem::path& stem, const std::string& title,
                 std::vector<Series> errors) {
  plot(stem.string() + "_error", {title + ": error by epoch", "epoch", "running error E", true},
       std::move(errors));
}

void plot_surface(const std::filesystem::path& stem, const std::string& title, const Array& points,
                  const Array& heights) {
  plot(stem, {title}, {{"", xt::col(points, 0), xt::col(points, 1), Style::surface, heights}});
}

CurveFigures::CurveFigures(std::string title, const Array& x, const Array& y, const Array& test_x,
                           const Array& test_y)
    : title_(std::move(title)),
      fits_{{"target", test_x, test_y}, {"training points", x, y, Style::points}} {}

void CurveFigures::add(const std::string& name, const bpnn::Report& report,
                       const Array& predicted) {
  const Series target = fits_[0];
  std::cout << "  test RMSE " << rmse(predicted, target.y) << '\n';
  Values residuals = predicted;
  std::ranges::transform(residuals, target.y, residuals.begin(), std::minus());
  errors_.push_back({name, {}, summed_errors(report, fits_[1].x.size())});
  residuals_.push_back({name, target.x, residuals});
  fits_.push_back({name, target.x, predicted});
}

void CurveFigures::draw(const std::filesystem::path& stem) const {
  plot(stem.string() + "_fit", {title_ + ": fit"}, fits_);
  plot_errors(stem, title_, errors_);
  std::vector<Series> residuals = residuals_;
  residuals.push_back(
      {"training points", fits_[1].x, std::vector<double>(fits_[1].x.size()), Style::points});
  plot(stem.string() + "_residual", {title_ + ": residual along x", "x", "network - target"},
       residuals);
}

}  // namespace example
