// Times marchkit_mpi_allreduce beside MPI_Allreduce with MPI's own type and MPI_SUM.

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <optional>
#include <random>
#include <string_view>
#include <vector>

#include "marchkit_mpi.h"

// Open MPI declares its f16 here.
#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif
#ifndef MPIX_C_FLOAT16
#define MPIX_C_FLOAT16 MPI_DATATYPE_NULL
#endif
#ifndef MPIX_BFLOAT16
#define MPIX_BFLOAT16 MPI_DATATYPE_NULL
#endif

namespace {

struct Type {
  const char* name;
  marchkit_type ours;
  MPI_Datatype theirs;
  size_t size;
};

struct Row {
  const char* type;
  int elements;
  std::optional<double> mpi_seconds;
  double marchkit_seconds;
};

// A header may declare a type that the library was built without.
bool MpiCanSum(MPI_Datatype type) {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  float zero = 0;
  const bool can = type != MPI_DATATYPE_NULL &&
                   MPI_Allreduce(MPI_IN_PLACE, &zero, 1, type, MPI_SUM, comm) == MPI_SUCCESS;
  MPI_Comm_free(&comm);
  return can;
}

// Returns the seconds that a call takes on the slowest rank.
template <typename Function>
double Time(int calls, Function function) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (int i = 0; i < calls; ++i) function();
  double seconds = (MPI_Wtime() - start) / calls;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

Row Measure(const Type& type, const std::vector<float>& gradient, int n) {
  std::vector<std::byte> in(n * type.size), out(in.size());
  marchkit_convert(type.ours, in.data(), MARCHKIT_F32, gradient.data(), n);
  const bool mpi_has_type = MpiCanSum(type.theirs);
  const auto theirs = [&] {
    MPI_Allreduce(in.data(), out.data(), n, type.theirs, MPI_SUM, MPI_COMM_WORLD);
  };
  const auto ours = [&] {
    if (marchkit_mpi_allreduce(MARCHKIT_MPI_SUM, type.ours, out.data(), in.data(), n,
                               MPI_COMM_WORLD) != MARCHKIT_MPI_OK) {
      std::fprintf(stderr, "%s\n", marchkit_mpi_last_error());
      MPI_Abort(MPI_COMM_WORLD, 1);
    }
  };

  // The two take turns, so both meet the same noise. The median drops the cold first turn.
  constexpr size_t kFewestTurns = 5;
  constexpr double kSecondsForEachRow = 0.3;
  const int calls = std::max(1, (1 << 16) / n);
  std::vector<double> their_times, our_times;
  for (double spent = 0; our_times.size() < kFewestTurns || spent < kSecondsForEachRow;) {
    their_times.push_back(mpi_has_type ? Time(calls, theirs) : 0);
    our_times.push_back(Time(calls, ours));
    spent += calls * (their_times.back() + our_times.back());
  }
  return {type.name, n, mpi_has_type ? std::optional(Median(their_times)) : std::nullopt,
          Median(our_times)};
}

void PrintJson(const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    std::printf(R"(%c{"type": "%s", "elements": %d, "mpi_seconds": )",
                &row == &rows.front() ? '[' : ' ', row.type, row.elements);
    row.mpi_seconds ? std::printf("%.4g", *row.mpi_seconds) : std::printf("null");
    std::printf(", \"marchkit_seconds\": %.4g}%c\n", row.marchkit_seconds,
                &row == &rows.back() ? ']' : ',');
  }
}

void PrintTable(const std::vector<Row>& rows) {
  std::printf("type  elements      MPI, us  marchkit, us  times as fast\n");
  for (const Row& row : rows) {
    std::printf("%-4s %9d ", row.type, row.elements);
    if (row.mpi_seconds) {
      std::printf("%12.1f %13.1f %14.2f\n", *row.mpi_seconds * 1e6, row.marchkit_seconds * 1e6,
                  *row.mpi_seconds / row.marchkit_seconds);
    } else {
      std::printf("%12s %13.1f\n", "no such type", row.marchkit_seconds * 1e6);
    }
  }
}

void Run(int rank, bool json) {
  constexpr int kLongest = 1 << 24;
  std::vector<float> gradient(kLongest);
  std::minstd_rand random(rank + 1);
  for (float& value : gradient) value = std::uniform_real_distribution<float>(-1, 1)(random);

  const Type types[] = {{"f16", MARCHKIT_F16, MPIX_C_FLOAT16, 2},
                        {"bf16", MARCHKIT_BF16, MPIX_BFLOAT16, 2},
                        {"f32", MARCHKIT_F32, MPI_FLOAT, 4}};
  std::vector<Row> rows;
  for (const Type& type : types) {
    for (int n = 1 << 10; n <= kLongest; n *= 4) rows.push_back(Measure(type, gradient, n));
  }
  if (rank == 0) (json ? PrintJson : PrintTable)(rows);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const bool json = argc == 2 && std::string_view(argv[1]) == "--json";
  const bool understood = argc == 1 || json;
  if (understood) {
    Run(rank, json);
  } else if (rank == 0) {
    std::fputs("usage: allreduce [--json]\n", stderr);
  }
  MPI_Finalize();
  return understood ? 0 : 2;
}
