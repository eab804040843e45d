#include "tests/core/mpi/world.h"

namespace marchkit::test {
namespace {

// MPI chooses the order, so beyond two ranks sums and products get values that are exact in any.
std::vector<Elements> Inputs(marchkit_op op, marchkit_type type, size_t n) {
  std::vector<Elements> inputs = RandomInputs(type, n, op);
  if (Ranks() <= 2 || op == MARCHKIT_MIN || op == MARCHKIT_MAX) return inputs;
  constexpr double kExact[] = {-2, -1, -0.5, 0.5, 1, 2, 4};
  for (Elements& input : inputs) {
    for (uint64_t& bits : input) bits = Nearest(type, kExact[bits % std::size(kExact)]);
  }
  return inputs;
}

void Check(marchkit_op op, marchkit_type type, int n) {
  SCOPED_TRACE(testing::Message() << "op " << op << ", type " << type << ", n " << n);
  MPI_Datatype datatype = MPI_DATATYPE_NULL;
  MPI_Op mpi_op = MPI_OP_NULL;
  EXPECT_EQ(marchkit_mpi_datatype(type, &datatype), MARCHKIT_MPI_OK);
  EXPECT_EQ(marchkit_mpi_op(op, &mpi_op), MARCHKIT_MPI_OK);
  const std::vector<Elements> inputs = Inputs(op, type, n);
  const Bytes in = Packed(type, inputs[Rank()]);
  std::vector<Bytes> outs(5, Bytes(in.size()));
  outs[1] = in;

  MPI_Comm world = MPI_COMM_WORLD;
  const int root = Ranks() - 1;
  MPI_Request requests[2];
  MPI_Allreduce(in.data(), outs[0].data(), n, datatype, mpi_op, world);
  MPI_Allreduce(MPI_IN_PLACE, outs[1].data(), n, datatype, mpi_op, world);
  MPI_Iallreduce(in.data(), outs[2].data(), n, datatype, mpi_op, world, &requests[0]);
  MPI_Ireduce(in.data(), outs[3].data(), n, datatype, mpi_op, root, world, &requests[1]);
  MPI_Reduce(in.data(), outs[4].data(), n, datatype, mpi_op, root, world);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

  if (!IsLast()) outs.resize(3);
  const Elements expected = ReferenceReduce(op, type, inputs);
  for (const Bytes& out : outs) EXPECT_TRUE(SameBits(type, out.data(), expected, n));
}

TEST(Handles, WorkInTheReductionsOfMpi) {
  for (const marchkit_type type : {MARCHKIT_F16, MARCHKIT_BF16}) {
    for (const marchkit_op op : kOps) {
      for (const int n : {1, 37, 40001}) Check(op, type, n);
    }
  }
}

TEST(Handles, DoNotLetMpiSumAddTheBits) {
  MPI_Datatype datatype = MPI_DATATYPE_NULL;
  EXPECT_EQ(marchkit_mpi_datatype(MARCHKIT_F16, &datatype), MARCHKIT_MPI_OK);
  const FreshComm comm;
  MPI_Comm_set_errhandler(comm.get(), MPI_ERRORS_RETURN);
  uint16_t bits = 1;
  EXPECT_NE(MPI_Allreduce(MPI_IN_PLACE, &bits, 1, datatype, MPI_SUM, comm.get()), MPI_SUCCESS);
}

TEST(Handles, RefuseBadArguments) {
  MPI_Datatype datatype = MPI_DATATYPE_NULL;
  EXPECT_TRUE(Failed(marchkit_mpi_datatype(MARCHKIT_F32, &datatype), MARCHKIT_MPI_UNSUPPORTED,
                     "only f16 and bf16"));
  EXPECT_TRUE(
      Failed(marchkit_mpi_datatype(MARCHKIT_F16, nullptr), MARCHKIT_MPI_INVALID_ARGUMENT, "null"));
  EXPECT_TRUE(
      Failed(marchkit_mpi_op(MARCHKIT_SUM, nullptr), MARCHKIT_MPI_INVALID_ARGUMENT, "null"));
  EXPECT_EQ(datatype, MPI_DATATYPE_NULL);
}

}  // namespace
}  // namespace marchkit::test
