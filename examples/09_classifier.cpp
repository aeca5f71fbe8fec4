// Teaches: classification with `bpnn::fit_classifier`. It learns which of three spiral arms a point
// lies on, from text labels, and gives both the likeliest label and the probability of each.
//
//     classifier
//
// Expect a summary with a confusion matrix, an error rate below 2% on new points, and a map of the
// predicted classes in results/classifier.png.

#include <bpnn/bpnn.hpp>
#include <iostream>

#include "support/results.hpp"

namespace {

struct Spirals {
  std::vector<std::array<double, 2>> points;
  std::vector<std::string> labels;
};

Spirals make_spirals(std::size_t count, bpnn::Random& random) {
  const std::array<std::string, 3> names{"first arm", "second arm", "third arm"};
  Spirals data;
  for (std::size_t i = 0; i < count; ++i) {
    const double radius = random.uniform(0.1, 1);
    const double angle =
        5 * radius + 2 * std::numbers::pi * static_cast<double>(i % 3) / 3 + 0.3 * random.normal();
    data.points.push_back({radius * std::cos(angle), radius * std::sin(angle)});
    data.labels.push_back(names.at(i % 3));
  }
  return data;
}

}  // namespace

int main(int argc, char** argv) try {
  std::size_t count = 510;
  const auto [seed, folder] = example::parse_experiment(argc, argv, "Tells three spirals apart.",
                                                        {{"--samples", &count, "Points to fit"}});
  bpnn::Random random(seed);
  const Spirals seen = make_spirals(count, random);

  const auto [model, summary] = bpnn::fit_classifier(seen.points, seen.labels, {.seed = seed});
  std::cout << summary << '\n';

  // `predict` gives the probabilities of `model.classes()`, and `classify` the likeliest label.
  std::cout << "(0.5, 0) is on the " << model.classify({0.5, 0})[0] << ", with probabilities "
            << model.predict({0.5, 0}) << '\n';

  const Spirals fresh = make_spirals(3000, random);
  const std::vector<std::string> chosen = model.classify(fresh.points);
  double wrong = 0;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    wrong += chosen[i] == fresh.labels[i] ? 0 : 1;
  }
  std::cout << "test error " << wrong / 30 << "%\n";

  // Colour a grid of points by their predicted class, and draw the training points over it.
  const auto map = example::grid(1.05, 150);
  std::vector<example::Series> series{
      {"", xt::col(map, 0), xt::col(map, 1), example::Style::regions}};
  for (const std::string& label : model.classify(map)) {
    const auto index = std::ranges::find(model.classes(), label) - model.classes().begin();
    series[0].z.push_back(static_cast<double>(index));
  }
  for (std::size_t arm = 0; arm < 3; ++arm) {
    series.push_back({seen.labels[arm], {}, {}, example::Style::points});
    for (std::size_t i = arm; i < count; i += 3) {
      series.back().x.push_back(seen.points[i][0]);
      series.back().y.push_back(seen.points[i][1]);
    }
  }
  example::plot(folder / "classifier", {"Decision regions"}, series);
} catch (const std::exception& error) {
  return example::fail(error);
}
