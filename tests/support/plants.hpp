#pragma once

// Simulated dynamic systems, for the tests and the benchmarks.

#include <bpnn/core/random.hpp>
#include <bpnn/dynamics/options.hpp>
#include <deque>

namespace plants {

using Values = std::vector<double>;

/// `step` takes one row's inputs, and returns its outputs without noise. It holds the state.
struct Plant {
  std::size_t inputs;
  std::size_t outputs;
  std::function<Values(const Values& u)> step;
};

/// A log, and the outputs without their noise.
struct Run : bpnn::Record {
  bpnn::Array<double> exact;
};

/// Each input jumps to a new level within ±1 about every eighth step.
inline Run run(const Plant& plant, std::size_t rows, double noise, std::uint64_t seed) {
  using Array = bpnn::Array<double>;
  bpnn::Random random(seed);
  const Array outputs = Array::from_shape({rows, plant.outputs});
  Run log{{Array::from_shape({rows, plant.inputs}), outputs}, outputs};
  Values u(plant.inputs);
  const auto step =
      plant.step;  // NOLINT(performance-unnecessary-copy-initialization): a fresh state
  for (std::size_t r = 0; r < rows; ++r) {
    for (std::size_t i = 0; i < u.size(); ++i) {
      log.inputs(r, i) = u[i] = r == 0 || random.below(8) == 0 ? random.uniform(-1, 1) : u[i];
    }
    for (std::size_t k = 0; const double y : step(u)) {
      log.exact(r, k) = y;
      log.outputs(r, k++) = y + noise * random.normal();
    }
  }
  return log;
}

/// The outputs of all other rows are missing.
inline Run measured_every(std::size_t spacing, Run log) {
  for (std::size_t at = 0; at < log.outputs.size(); ++at) {
    if (at / log.outputs.shape(1) % spacing > 0) {
      log.outputs.flat(at) = std::numeric_limits<double>::quiet_NaN();
    }
  }
  return log;
}

/// Of the second order, with a gain of 1 and some overshoot. An input acts from the next row on.
struct Resonance {
  double position = 0;
  double speed = 0;

  double operator()(double force) {
    const double now = position;
    speed += 0.1 * (force - position) - 0.3 * speed;
    position += speed;
    return now;
  }
};

/// Its input acts after 1 + `delay` steps.
inline Plant linear(std::size_t delay = 0) {
  return {1, 1, [mass = Resonance(), pipe = std::deque<double>(delay)](const Values& u) mutable {
            pipe.push_back(u[0]);
            const double force = pipe.front();
            pipe.pop_front();
            return Values{mass(force)};
          }};
}

inline Plant saturation() {
  return {1, 1, [mass = Resonance()](const Values& u) mutable {
            return Values{mass(std::clamp(3 * u[0], -0.6, 1.0))};
          }};
}

/// A gear between the resonance and the load has a play of 0.5.
inline Plant backlash() {
  return {1, 1, [mass = Resonance(), load = 0.0](const Values& u) mutable {
            const double gear = mass(u[0]);
            return Values{load = std::clamp(load, gear - 0.25, gear + 0.25)};
          }};
}

/// The angle of a motor whose drive saturates. Each step adds a disturbance of the size `jitter`.
inline Plant motor(double jitter = 0, std::uint64_t seed = 0) {
  return {1, 1,
          [=, random = bpnn::Random(seed), speed = 0.0, angle = 0.0](const Values& u) mutable {
            speed += 0.3 * (std::tanh(2 * u[0]) - speed);
            return Values{std::exchange(angle, angle + 0.05 * speed + jitter * random.normal())};
          }};
}

/// It loses 0.2% of its level in each step, and is disturbed as the motor is.
inline Plant leaking_tank(double jitter, std::uint64_t seed) {
  return {
      1, 1, [=, random = bpnn::Random(seed), level = 0.0](const Values& u) mutable {
        return Values{std::exchange(level, 0.998 * level + 0.05 * u[0] + jitter * random.normal())};
      }};
}

/// The first output gains a random walk, with steps of the size `jitter`.
inline Plant with_drift(Plant plant, double jitter, std::uint64_t seed) {
  plant.step = [=, step = plant.step, random = bpnn::Random(seed),
                drift = 0.0](const Values& u) mutable {
    Values y = step(u);
    y[0] += std::exchange(drift, drift + jitter * random.normal());
    return y;
  };
  return plant;
}

inline Plant coupled() {
  return {2, 2, [y = Values{0, 0}](const Values& u) mutable {
            return std::exchange(
                y, {0.8 * y[0] + 0.3 * std::tanh(2 * u[0]) - 0.2 * y[0] * y[1],
                    0.7 * y[1] + 0.3 * u[1] * std::abs(u[1]) + 0.3 * std::sin(2 * y[0])});
          }};
}

/// Van der Pol's oscillator, which has no inputs. A cycle takes about 33 steps.
inline Plant oscillator(double position = 2) {
  return {0, 1, [position, speed = 0.0](const Values& /*u*/) mutable {
            for (int part = 0; part < 20; ++part) {
              speed += 0.01 * ((1 - position * position) * speed - position);
              position += 0.01 * speed;
            }
            return Values{position};
          }};
}

}  // namespace plants
