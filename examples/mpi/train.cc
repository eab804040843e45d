// Trains a network with one hidden layer to compute sin(3x) * y, data-parallel. Each rank
// draws its own samples, and the ranks average their gradients in f16.

#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <random>

#include "marchkit_mpi.h"

namespace {

constexpr int kUnits = 32;
constexpr int kBatch = 32;
constexpr int kSteps = 1000;
constexpr float kRate = 0.05f;
constexpr float kMomentum = 0.9f;

// Lifts small gradients clear of f16's subnormals. The average cannot overflow if no rank's
// own gradient does.
constexpr float kLossScale = 1024;

// Each unit has a weight for x and one for y, a bias, and a weight in the output.
enum { kX, kY, kBias, kOutput, kPerUnit };
using Parameters = std::array<float, kUnits * kPerUnit>;

// Adds one sample's share of the batch's gradient, and returns its share of the loss.
float Backpropagate(const Parameters& weights, float x, float y, Parameters& gradient) {
  std::array<float, kUnits> hidden;
  float error = -std::sin(3 * x) * y;
  for (int unit = 0; unit < kUnits; ++unit) {
    const float* w = &weights[unit * kPerUnit];
    hidden[unit] = std::tanh(w[kX] * x + w[kY] * y + w[kBias]);
    error += w[kOutput] * hidden[unit];
  }
  const float slope = kLossScale * 2 * error / kBatch;
  for (int unit = 0; unit < kUnits; ++unit) {
    const float inner =
        slope * weights[unit * kPerUnit + kOutput] * (1 - hidden[unit] * hidden[unit]);
    float* g = &gradient[unit * kPerUnit];
    g[kX] += inner * x;
    g[kY] += inner * y;
    g[kBias] += inner;
    g[kOutput] += slope * hidden[unit];
  }
  return error * error / kBatch;
}

void AverageOverRanks(marchkit_type type, void* data, size_t n) {
  if (marchkit_mpi_allreduce(MARCHKIT_MPI_AVERAGE, type, data, data, n, MPI_COMM_WORLD) !=
      MARCHKIT_MPI_OK) {
    std::fprintf(stderr, "%s\n", marchkit_mpi_last_error());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

Parameters Train(int rank) {
  // All ranks start from the same weights, and then draw different samples.
  std::mt19937 random(0);
  std::uniform_real_distribution<float> uniform(-1, 1);
  Parameters weights;
  for (size_t i = 0; i < weights.size(); ++i) {
    weights[i] = uniform(random) * (i % kPerUnit == kOutput ? 0.1f : 2);
  }
  random.seed(rank + 1);

  Parameters velocity = {};
  for (int step = 0; step <= kSteps; ++step) {
    Parameters gradient = {};
    float loss = 0;
    for (int sample = 0; sample < kBatch; ++sample) {
      const float x = uniform(random);
      loss += Backpropagate(weights, x, uniform(random), gradient);
    }

    const size_t n = gradient.size();
    std::array<uint16_t, gradient.size()> halves;
    marchkit_convert(MARCHKIT_F16, halves.data(), MARCHKIT_F32, gradient.data(), n);
    AverageOverRanks(MARCHKIT_F16, halves.data(), n);
    marchkit_convert(MARCHKIT_F32, gradient.data(), MARCHKIT_F16, halves.data(), n);

    marchkit_scaled_add(MARCHKIT_F32, velocity.data(), kMomentum, velocity.data(), 1 / kLossScale,
                        gradient.data(), n);
    marchkit_scaled_add(MARCHKIT_F32, weights.data(), 1, weights.data(), -kRate, velocity.data(),
                        n);

    if (step % (kSteps / 5) == 0) {
      AverageOverRanks(MARCHKIT_F32, &loss, 1);
      if (rank == 0) std::printf("step %4d: loss %.5f\n", step, loss);
    }
  }
  return weights;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  const Parameters weights = Train(rank);

  // The weights were never exchanged: they agree because every gradient did.
  Parameters first = weights;
  MPI_Bcast(first.data(), first.size(), MPI_FLOAT, 0, MPI_COMM_WORLD);
  int same = first == weights ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &same, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
  if (rank == 0) {
    std::printf("%s %d ranks have the same weights.\n", same != 0 ? "All" : "Not all", ranks);
  }
  MPI_Finalize();
  return same != 0 ? 0 : 1;
}
