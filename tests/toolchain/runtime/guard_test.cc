#include <csignal>
#include <filesystem>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

constexpr char kOutput[] = "constructor 64\nglobal 64\nmain 1\n";

std::string Built(const std::string& name) { return "tests/toolchain/runtime/" + name; }

Result RunOn(const std::string& model, const std::string& program) {
  return Execute({Path("emulate"), "--qemu-cpu=" + model, Built(program)});
}

Result LoadOn(const std::string& model, const std::string& library) {
  return Execute({Path("emulate"), "--qemu-cpu=" + model, Built("loader_x86-64"), Built(library)});
}

TEST(Guard, ExplainsBeforeAnyInitialiserRuns) {
  const Result result = RunOn("Nehalem", "guarded_haswell");
  EXPECT_EQ(result.status, 126);
  EXPECT_EQ(result.out, "");
  EXPECT_EQ(result.err, Built("guarded_haswell") +
                            " cannot run on this CPU.\n"
                            "  Built for: haswell\n"
                            "  This CPU:  Intel Core i7 9xx (Nehalem Class Core i7)\n"
                            "  Missing:   LZCNT MOVBE BMI BMI2 PCLMUL AVX F16C FMA AVX2\n"
                            "  Use a build for nehalem, or another machine.\n");
}

TEST(Guard, CanBeTurnedOff) {
  EXPECT_EQ(RunOn("Nehalem", "unguarded_haswell").status, 128 + SIGILL);
  EXPECT_EQ(LoadOn("Nehalem", "libearly_unguarded_haswell.so").status, 128 + SIGILL);
}

TEST(Guard, PrecedesTheInitialisersOfNeededLibraries) {
  EXPECT_THAT(RunOn("Haswell", "needs_library_haswell"), Exits(0, "global 64"));
  EXPECT_THAT(RunOn("Nehalem", "needs_library_haswell"), Exits(126, "Built for: haswell"));
}

TEST(Guard, NamesALibraryThatIsLoaded) {
  EXPECT_THAT(LoadOn("Haswell", "libearly_haswell.so"), Exits(0, "global 64"));
  EXPECT_THAT(LoadOn("Nehalem", "libearly_haswell.so"),
              Exits(126, "libearly_haswell.so cannot run"));
}

TEST(Guard, AsksOnlyForRequiredFeatures) {
  EXPECT_EQ(RunOn("Haswell,-rdrand,-fsgsbase,-aes", "guarded_haswell").out, kOutput);
  EXPECT_EQ(RunOn("EPYC", "guarded_haswell").out, kOutput);
  EXPECT_EQ(RunOn("EPYC", "guarded_skylake").out, kOutput);
}

TEST(Guard, ChecksEachFeatureByItself) {
  EXPECT_THAT(RunOn("Haswell,-bmi1", "guarded_haswell"), Exits(126, "Missing:   BMI\n"));
  EXPECT_THAT(RunOn("Haswell,-avx2", "guarded_haswell"), Exits(126, "Missing:   AVX2\n"));
  EXPECT_THAT(RunOn("Haswell,-avx", "guarded_haswell"), Exits(126, "Missing:   AVX"));
  EXPECT_THAT(RunOn("Opteron_G3", "guarded_core2"), Exits(126, "Missing:   SSSE3\n"));
}

TEST(Guard, SaysWhenTheOsHasAvxOff) {
  EXPECT_THAT(RunOn("Haswell,-xsave", "guarded_haswell"),
              Exits(126, "the OS or hypervisor has switched them off: AVX F16C FMA AVX2\n"));
}

TEST(Guard, RunsOnPlainX8664) {
  EXPECT_THAT(RunOn("qemu64,-pni,-cx16,-lahf-lm", "guarded_skylake"), Exits(126, "for x86-64,"));
}

TEST(Guard, PrintsNoTerminalEscape) {
  const std::string link = ScratchFolder() + "/\033[2Jname";
  std::filesystem::create_symlink(std::filesystem::absolute(Built("guarded_haswell")), link);
  EXPECT_THAT(Execute({Path("emulate"), "--cpu=nehalem", link}), Exits(126, "/?[2Jname cannot"));
}

TEST(Guard, AddsAtMost8KbAndNothingAtTheBaseline) {
  const auto size = [](const char* name) { return std::filesystem::file_size(Built(name)); };
  EXPECT_LE(size("guarded_haswell") - size("unguarded_haswell"), 8000u);
  EXPECT_LE(size("libearly_haswell.so") - size("libearly_unguarded_haswell.so"), 8000u);
  EXPECT_EQ(ReadFile(Built("guarded_x86-64")), ReadFile(Built("unguarded_x86-64")));
}

}  // namespace
}  // namespace marchkit::test
