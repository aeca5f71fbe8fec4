#include "../support/networks.hpp"

TEST_CASE_TEMPLATE("a row of weight zero is absent", Net, SgdNet, AdamNet, MarquardtNet) {
  Problem data(50);
  Net without({2, 3, 1});
  Net with = without;
  bpnn::train(without, rows_of(data.x, 5, 45), rows_of(data.y, 5, 45), {.max_epochs = 4});
  std::vector weights(50, 3.0);
  std::fill_n(weights.begin(), 5, 0);
  data.y(0, 0) = 1e200;
  bpnn::train(with, data.x, data.y, {.max_epochs = 4, .sample_weights = weights});
  CHECK(gap(with.parameters(), without.parameters()) < 1e-10);
}

TEST_CASE_TEMPLATE("a row of weight two counts twice", Net, SgdNet, LbfgsNet, MarquardtNet) {
  Problem data(12);
  std::ranges::copy(row_of(data.x, 0), &data.x(11, 0));
  data.y(11, 0) = data.y(0, 0);
  Net repeated({2, 3, 1});
  Net weighted = repeated;
  bpnn::TrainOptions options{.max_epochs = 4, .batch_size = bpnn::full_batch};
  const double loss = bpnn::train(repeated, data.x, data.y, options).loss;
  options.sample_weights = {2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0};
  CHECK(bpnn::train(weighted, data.x, data.y, options).loss == doctest::Approx(loss));
  CHECK(gap(weighted.parameters(), repeated.parameters()) < 1e-10);
}

TEST_CASE("shuffled batches keep each row's weight") {
  SgdNet net({1, 1}, {0.01});
  bpnn::train(net, std::vector(8, 0.0), {1, 1, 1, 1, 0, 0, 0, 0},
              {.batch_size = 6, .sample_weights = {9, 9, 9, 9, 1, 1, 1, 1}});
  CHECK(std::abs(net.biases(0)(0) - 0.9) < 0.03);
}

TEST_CASE_TEMPLATE("weight decay gives ridge regression", Net, SgdNet, LbfgsNet, MarquardtNet) {
  // Here the mean of x² is 1, so both coefficients shrink by 1 + decay.
  Net net({1, 1});
  const auto report =
      bpnn::train(net, {-1, 1}, {-1, 5},
                  {.max_epochs = 2000, .batch_size = bpnn::full_batch, .weight_decay = 1});
  CHECK(gap(net.parameters(), std::array{1.5, 1.0}) < 1e-6);
  CHECK(report.loss == doctest::Approx(1.625));
}

TEST_CASE("Huber resists an outlier") {
  const Matrix x = xt::linspace(-1.0, 1.0, 41);
  Matrix y = 2 * x + 1;
  y(40) = 500;
  RpropNet net({1, 1}, {}, {}, {.delta = 0.1});
  bpnn::train(net, x, y, {.max_epochs = 300});
  CHECK(gap(net.parameters(), std::array{2, 1}) < 0.02);
}

TEST_CASE("validation stops the training, and restores the best weights") {
  const Problem seen(25, 2, 1, 0.3, 1);
  const Problem held(100, 2, 1, 0.3, 2);
  LbfgsNet net({2, 20, 1});
  LbfgsNet twin = net;
  const auto report = bpnn::train(net, seen.x, seen.y, {.validation = {held.x, held.y, 7}});
  CHECK(report.stop == bpnn::Stop::patience);
  CHECK(report.epochs == report.best_epoch + 7);
  REQUIRE(report.validation_history.size() == report.epochs);
  CHECK(report.validation_loss == std::ranges::min(report.validation_history));
  CHECK(report.validation_loss ==
        doctest::Approx(std::pow(rmse(net.predict(held.x), held.y), 2) / 2));
  CHECK(bpnn::train(twin, seen.x, seen.y, {.max_epochs = report.best_epoch}).loss == report.loss);
  CHECK(gap(net.parameters(), twin.parameters()) == 0);
}
