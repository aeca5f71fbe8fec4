// Teaches: changing `net.gradient()` between `backward` and `step`, here for data-parallel training
// over MPI. Each process (a rank) keeps its own rows, and the ranks exchange only their gradients.
//
//     mpirun -n 2 ./cluster
//
// Expect an RMSE below 0.05 on the surface of example 6, and then the weights, which are the same
// for any number of ranks, up to rounding. This example is built only if MPI is installed.

#include <mpi.h>

#include <bpnn/bpnn.hpp>
#include <iomanip>
#include <iostream>

#include "support/results.hpp"

int main(int argc, char** argv) try {
  std::size_t steps = 4000;
  std::size_t seed = 0;
  example::parse(argc, argv, "Trains one network on rows that are spread over MPI ranks.",
                 {{"--steps", &steps, "Training steps, each on all the rows"},
                  {"--seed", &seed, "The random seed of the initial weights"}});
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  // A real program would load its own part. The shares are unequal on purpose.
  const auto all = example::grid(10, 31);
  const auto rows = static_cast<int>(all.shape(0));
  const auto boundary = [&](int r) { return r + (rows - ranks) * r / ranks * r / ranks; };
  const example::Array points = xt::view(all, xt::range(boundary(rank), boundary(rank + 1)));
  const example::Array x = points / 10;
  const example::Array y = example::two_peaks(points);
  const double share = static_cast<double>(x.shape(0)) / rows;

  // The same seed gives every rank the same weights, and the same steps keep them so.
  bpnn::Network<bpnn::Tanh, bpnn::Momentum> net(
      {2, 12, 1}, {.learning_rate = 0.2, .momentum = 0.98},
      {.seed = seed, .initializer = bpnn::NguyenWidrow{}});
  double loss = 0;
  for (std::size_t step = 0; step < steps; ++step) {
    net.forward(x);
    loss = share * net.backward(y);

    // Each gradient is a mean over one rank's rows, so it counts by that rank's share.
    const std::span<double> gradient = net.gradient();
    for (double& value : gradient) {
      value *= share;
    }
    MPI_Allreduce(MPI_IN_PLACE, gradient.data(), static_cast<int>(gradient.size()), MPI_DOUBLE,
                  MPI_SUM, MPI_COMM_WORLD);
    net.step();
  }
  MPI_Allreduce(MPI_IN_PLACE, &loss, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);

  if (rank == 0) {
    std::cout << "rank 0 holds " << x.shape(0) << " of " << rows << " rows\nRMSE "
              << std::sqrt(2 * loss) << "\nweights" << std::setprecision(17);
    for (const double weight : net.parameters()) {
      std::cout << ' ' << weight;
    }
    std::cout << '\n';
  }
  MPI_Finalize();
} catch (const std::exception& error) {
  return example::fail(error);
}
