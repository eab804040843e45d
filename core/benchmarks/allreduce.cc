// Times marchkit_mpi_allreduce beside MPI_Allreduce with MPI's own type and MPI_SUM.

#include <algorithm>
#include <cstddef>
#include <cstdio>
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
  Type type;
  int elements;
  std::vector<double> mpi_seconds = {};  // Stays empty where MPI lacks the type.
  std::vector<double> marchkit_seconds = {};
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

// Adds some timings to a row.
void Measure(Row& row, const std::vector<float>& gradient) {
  const Type& type = row.type;
  const int n = row.elements;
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

  // The two take turns, so both meet the same noise.
  constexpr double kSeconds = 0.06;
  const int calls = std::max(1, (1 << 16) / n);
  for (double spent = 0; spent < kSeconds;) {
    if (mpi_has_type) spent += calls * row.mpi_seconds.emplace_back(Time(calls, theirs));
    spent += calls * row.marchkit_seconds.emplace_back(Time(calls, ours));
  }
}

void PrintJson(const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    std::printf(R"(%c{"type": "%s", "elements": %d, "mpi_seconds": )",
                &row == &rows.front() ? '[' : ' ', row.type.name, row.elements);
    row.mpi_seconds.empty() ? std::printf("null") : std::printf("%.4g", Median(row.mpi_seconds));
    std::printf(", \"marchkit_seconds\": %.4g}%c\n", Median(row.marchkit_seconds),
                &row == &rows.back() ? ']' : ',');
  }
}

void PrintTable(const std::vector<Row>& rows) {
  std::printf("type  elements      MPI, us  marchkit, us  times as fast\n");
  for (const Row& row : rows) {
    const double ours = Median(row.marchkit_seconds) * 1e6;
    std::printf("%-4s %9d ", row.type.name, row.elements);
    if (row.mpi_seconds.empty()) {
      std::printf("%12s %13.1f\n", "no such type", ours);
    } else {
      const double theirs = Median(row.mpi_seconds) * 1e6;
      std::printf("%12.1f %13.1f %14.2f\n", theirs, ours, theirs / ours);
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
    for (int n = 1 << 10; n <= kLongest; n *= 4) rows.push_back({type, n});
  }
  // In several passes, so that a busy second cannot spoil all the timings of a row.
  constexpr int kPasses = 5;
  for (int pass = 0; pass < kPasses; ++pass) {
    for (Row& row : rows) Measure(row, gradient);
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
