#pragma once

#include <algorithm>
#include <bpnn/core/errors.hpp>
#include <bpnn/core/system.hpp>
#include <bpnn/training/progress.hpp>
#include <cmath>

namespace bpnn {

Progress::Progress() : out_(detail::stderr_is_terminal() ? &std::cerr : nullptr), terminal_(true) {}

bool Progress::operator()(const Epoch& epoch) {
  update(epoch.fraction, epoch.last, [&] {
    return detail::text(
        "epoch ", epoch.number, "  loss ", epoch.loss,
        epoch.validation_loss ? detail::text("  validation ", *epoch.validation_loss) : "");
  });
  return true;
}

void Progress::operator()(double fraction) {
  update(fraction, fraction >= 1, [&] { return detail::text(std::floor(100 * fraction), '%'); });
}

void Progress::update(double fraction, bool last, const std::function<std::string()>& status) {
  if (out_ == nullptr) {
    return;
  }
  const Clock::time_point now = Clock::now();
  if (!begun_) {
    began_ = now;
    first_fraction_ = fraction;
  }
  if (!begun_ || last || now - shown_ >= std::chrono::milliseconds(terminal_ ? 100 : 5000)) {
    show(status(), fraction, last, std::chrono::duration<double>(now - began_).count());
    shown_ = now;
  }
  begun_ = !last;
}

void Progress::show(std::string line, double fraction, bool last, double seconds) const {
  if (terminal_ && !last) {  // the line then moves even while the fraction stands still
    line += detail::text("  ", std::floor(seconds), " s spent");
  }
  if (!last && fraction > first_fraction_) {
    const double left = seconds * (1 - fraction) / (fraction - first_fraction_);
    line += detail::text("  ", std::ceil(left), " s left");
  }
  if (terminal_) {
    constexpr std::size_t width = 20;
    const auto filled = static_cast<std::size_t>(std::clamp(fraction, 0.0, 1.0) * width);
    *out_ << "\r[" << std::string(filled, '#') << std::string(width - filled, '.') << "] " << line
          << "\033[K" << (last ? "\n" : "");
  } else {
    *out_ << line << '\n';
  }
  out_->flush();
}

}  // namespace bpnn
