// The datatypes and operations for MPI's own reductions.

#include <cstdio>
#include <iterator>
#include <mutex>

#include "core/collective/arguments.h"
#include "core/mpi/channel.h"
#include "core/mpi/errors.h"

namespace marchkit::mpi {
namespace {

// By marchkit_type and by marchkit_op. They are all made at once, before any is given out.
MPI_Datatype datatypes[2];
MPI_Op ops[4];

template <marchkit_op kOp>
void Apply(void* in, void* in_out, int* count, MPI_Datatype* datatype) {
  if (*datatype != datatypes[MARCHKIT_F16] && *datatype != datatypes[MARCHKIT_BF16]) {
    std::fputs(
        "marchkit: an operation from marchkit_mpi_op met a datatype that it does not know.\n"
        "  Fix: use it only with those from marchkit_mpi_datatype.\n",
        stderr);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  const void* const inputs[] = {in, in_out};
  marchkit_reduce(kOp, *datatype == datatypes[MARCHKIT_F16] ? MARCHKIT_F16 : MARCHKIT_BF16, in_out,
                  inputs, 2, *count);
}

int FreeHandles(MPI_Comm /*self*/, int /*key*/, void* /*value*/, void* /*unused*/) {
  for (MPI_Datatype& datatype : datatypes) MPI_Type_free(&datatype);
  for (MPI_Op& op : ops) MPI_Op_free(&op);
  return MPI_SUCCESS;
}

Status MakeHandles() {
  static std::mutex mutex;
  static bool made = false;
  MARCHKIT_RETURN_IF_ERROR(CheckRunning());
  const std::lock_guard lock(mutex);
  if (made) return MARCHKIT_MPI_OK;

  constexpr const char* kNames[] = {"MARCHKIT_F16", "MARCHKIT_BF16"};
  for (size_t i = 0; i < std::size(datatypes); ++i) {
    // Of bytes, so that MPI_SUM refuses it rather than add the bits as integers.
    MARCHKIT_RETURN_IF_ERROR(MARCHKIT_CALL(MPI_Type_contiguous, 2, MPI_BYTE, &datatypes[i]));
    MARCHKIT_RETURN_IF_ERROR(MARCHKIT_CALL(MPI_Type_set_name, datatypes[i], kNames[i]));
    MARCHKIT_RETURN_IF_ERROR(MARCHKIT_CALL(MPI_Type_commit, &datatypes[i]));
  }
  constexpr MPI_User_function* kFunctions[] = {Apply<MARCHKIT_SUM>, Apply<MARCHKIT_PRODUCT>,
                                               Apply<MARCHKIT_MIN>, Apply<MARCHKIT_MAX>};
  for (size_t i = 0; i < std::size(ops); ++i) {
    MARCHKIT_RETURN_IF_ERROR(MARCHKIT_CALL(MPI_Op_create, kFunctions[i], /*commute=*/1, &ops[i]));
  }
  MARCHKIT_RETURN_IF_ERROR(AtFinalize(FreeHandles));
  made = true;
  return MARCHKIT_MPI_OK;
}

Status GetDatatype(marchkit_type type, MPI_Datatype* datatype) {
  if (datatype == nullptr) return Fail(MARCHKIT_MPI_INVALID_ARGUMENT, "`datatype` is null");
  MARCHKIT_RETURN_IF_ERROR(collective::CheckType(type));
  if (type > MARCHKIT_BF16) {
    return Fail(MARCHKIT_MPI_UNSUPPORTED,
                "only f16 and bf16 have a datatype here: use MPI's own for other types");
  }
  MARCHKIT_RETURN_IF_ERROR(MakeHandles());
  *datatype = datatypes[type];
  return MARCHKIT_MPI_OK;
}

Status GetOp(marchkit_op op, MPI_Op* mpi_op) {
  if (mpi_op == nullptr) return Fail(MARCHKIT_MPI_INVALID_ARGUMENT, "`mpi_op` is null");
  if (static_cast<unsigned>(op) > MARCHKIT_MAX) {
    return Fail(MARCHKIT_MPI_INVALID_ARGUMENT, "%d is not a marchkit_op", op);
  }
  MARCHKIT_RETURN_IF_ERROR(MakeHandles());
  *mpi_op = ops[op];
  return MARCHKIT_MPI_OK;
}

}  // namespace
}  // namespace marchkit::mpi

marchkit_mpi_status marchkit_mpi_datatype(marchkit_type type, MPI_Datatype* datatype) {
  return marchkit::mpi::Public(marchkit::mpi::GetDatatype(type, datatype));
}

marchkit_mpi_status marchkit_mpi_op(marchkit_op op, MPI_Op* mpi_op) {
  return marchkit::mpi::Public(marchkit::mpi::GetOp(op, mpi_op));
}
