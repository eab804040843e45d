// Chooses an MPI at the command line, in a copy of this checkout.

#include <filesystem>
#include <memory>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/checkout.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Choice : public testing::Test {
 protected:
  static void SetUpTestSuite() { checkout = std::make_unique<Checkout>(); }
  static void TearDownTestSuite() { checkout.reset(); }

  static Result Bazel(const std::string& command, const std::string& implementation,
                      const std::string& home = "") {
    return checkout->Run("MARCHKIT_MPI_HOME='" + home + "' bazel " + command +
                         " '--//core/mpi:implementation=" + implementation + "'");
  }

  static Result Run(const std::string& implementation, const std::string& home) {
    return Bazel("run //examples/mpi", implementation, home);
  }

  static std::string Libraries(const std::string& implementation) {
    const Result result = Bazel("cquery 'filter(libmpi.so, deps(//core/mpi))'", implementation);
    return result.status == 0 ? result.out : result.err;
  }

  // Returns a whole installation of MPICH, whose path has a space and a comma in it.
  static std::string Installation() {
    const std::string home = ScratchFolder() + "/my mpi,5";
    const Result prefix = checkout->Run("cd third_party/conda; ./install.sh mpich.lock");
    std::filesystem::create_symlink(Split(prefix.out, "\n").at(0), home);
    return home;
  }

  static inline std::unique_ptr<Checkout> checkout;
};

// With a name that is refused, analysis fails for any target that depends on MPI.
TEST_F(Choice, OnlyManualTargetsDependOnMpi) {
  EXPECT_THAT(Bazel("build --nobuild //...", "none"), Exits(0, ""));
  EXPECT_THAT(Bazel("build --nobuild //core/mpi", "none"), Exits(1, "which is not one of"));
}

TEST_F(Choice, TakesNamesAsPeopleTypeThem) {
  for (const char* name : {"OpenMPI", "open-mpi", "Open MPI\r"}) {
    EXPECT_THAT(Libraries(name), AllOf(HasSubstr("marchkit_openmpi"), Not(HasSubstr("mpich"))));
  }
  EXPECT_THAT(Libraries(" MPICH"), AllOf(HasSubstr("marchkit_mpich"), Not(HasSubstr("openmpi"))));
  EXPECT_THAT(Libraries("intel"),
              HasSubstr("\"intel\", which is not one of openmpi, mpich, local"));
}

TEST_F(Choice, UsesALocalInstallation) {
  EXPECT_THAT(Run("Local", Installation() + "/ \r\n"), Exits(0, "All 4 ranks have the same"));
}

TEST_F(Choice, AsksMpiccWhereADistributionKeepsTheFiles) {
  const std::string real = ScratchFolder() + "/mpich";
  std::filesystem::create_symlink(Installation(), real);
  const std::string home = ScratchFolder();
  WriteFile(home + "/bin/mpicc", "#!/bin/sh\necho cc -I" + real + "/include -L" + real + "/lib\n");
  Shell(home, "chmod +x bin/mpicc; ln -s " + real + "/bin/{mpiexec,hydra_pmi_proxy} bin");
  EXPECT_THAT(Run("local", home), Exits(0, "All 4 ranks have the same"));
}

TEST_F(Choice, NamesWhatIsWrongWithALocalInstallation) {
  const std::string home = ScratchFolder();
  EXPECT_THAT(Run("local", ""), Exits(1, "MARCHKIT_MPI_HOME is not set"));
  EXPECT_THAT(Run("local", "opt/mpi"), Exits(1, "a relative path"));
  EXPECT_THAT(Run("local", home + "/absent"), Exits(1, "not a folder"));
  EXPECT_THAT(Run("local", home), Exits(1, "mpi.h is neither"));
  WriteFile(home + "/include/mpi.h", "#define MPI_VERSION 2\n");
  EXPECT_THAT(Run("local", home), Exits(1, "libmpi.so is neither"));
  WriteFile(home + "/lib/libmpi.so", "");
  EXPECT_THAT(Run("local", home), Exits(1, "cannot be loaded"));
  const std::string library = Installation() + "/lib/libmpi.so";
  Shell(home, "sed s/libfabric/libabsent/ '" + library + "' > lib/libmpi.so");
  EXPECT_THAT(Run("local", home), Exits(1, "cannot open shared object file"));
  Shell(home, "rm -r lib; ln -s '" + Installation() + "/lib'");
  EXPECT_THAT(Run("local", home), Exits(1, "needs MPI 3.0 or later"));
}

}  // namespace
}  // namespace marchkit::test
