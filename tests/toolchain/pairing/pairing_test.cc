// Pairs programs and libraries from the host's g++ and from marchkit, linked and opened later.
// docs/cxx_runtime.md has the table that this holds.

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

using ::testing::IsSubsetOf;

using Names = std::vector<std::string>;

// Arm has no `system`.
const Names kPrograms = Split(std::getenv("RUNTIMES"), " ");
const Names kLibraries = Split(std::getenv("LIBRARIES"), " ");

// A compiler is `gxx`, or an export with that cxx_runtime. A library may also be Bazel's `plugin`.
class Pairing : public testing::TestWithParam<bool> {
 protected:
  static void SetUpTestSuite() {
    folder_ = ScratchFolder();
    for (const std::string& runtime : kPrograms) {
      Output({Path(runtime), folder_ + "/toolchain-" + runtime});
      Compile(runtime);
    }
    if (kLibraries[0] == "plugin") {
      std::filesystem::create_directory(folder_ + "/plugin");
      std::filesystem::copy_file(Path("plugin"), folder_ + "/plugin/libpaired.so");
    }
    has_gxx_ = Shell(folder_, "g++ --version").status == 0;
    if (has_gxx_) Compile("gxx");
  }
  static void TearDownTestSuite() { std::filesystem::remove_all(folder_); }

  static void Check(const Names& programs, const Names& libraries, const std::string& runner = "") {
    for (const std::string& program : programs) {
      for (const std::string& library : libraries) {
        // The system's libstdc++ would come first, and may be too old for such a library.
        if (library == "shared" && (program == "gxx" || program == "system")) continue;
        // Whether streams survive two runtimes is a matter of luck.
        const Names excused =
            program == "static" || library == "static" ? Names{"streams"} : Names{};
        EXPECT_THAT(Faults(program, library, runner), IsSubsetOf(excused))
            << program << " with " << library;
      }
    }
  }

  static inline bool has_gxx_;

 private:
  static std::string Compiler(const std::string& name) {
    return name == "gxx" ? "g++" : "toolchain-" + name + "/bin/c++";
  }

  static void Compile(const std::string& name) {
    const std::string command = Compiler(name) + " -std=c++17 -O1 -fPIC -pthread ";
    const std::string sources = std::filesystem::path(Path("program")).parent_path();
    EXPECT_THAT(
        Shell(folder_, "mkdir " + name + "\n" + command + "-c " + sources + "/program.cc -o " +
                           name + "/program.o\n" + command + "-shared " + sources +
                           "/library.cc -o " + name + "/libpaired.so"),
        Exits(0, ""));
  }

  // Returns the names of what goes wrong.
  static Names Faults(const std::string& program, const std::string& library,
                      const std::string& runner) {
    // The host's g++ uses a newer glibc than the export has.
    const std::string linked = "-Wl,--no-as-needed,-rpath,$PWD/" + library + " -L" + library +
                               " -lpaired -Wl,--as-needed" +
                               (library == "gxx" ? ",--allow-shlib-undefined" : "");
    const Result result =
        Shell(folder_, Compiler(program) + " " + program + "/program.o -ldl -pthread -o app " +
                           (GetParam() ? linked : "") + "\n" + runner + " $PWD/app $PWD/" +
                           library + "/libpaired.so");
    EXPECT_THAT(result, Exits(0, "")) << program << " with " << library;
    return Split(result.out);
  }

  static inline std::string folder_;
};

TEST_P(Pairing, WithTheHostsCompiler) {
  if (!has_gxx_) GTEST_SKIP() << "No g++ here.";
  Check({"gxx"}, {"gxx"});
  Check({"gxx"}, kLibraries);
  Check(kPrograms, {"gxx"});
}

TEST_P(Pairing, OnTheHost) { Check(kPrograms, kLibraries); }

TEST_P(Pairing, OnTheOldSystem) { Check(kPrograms, kLibraries, Path("emulate")); }

INSTANTIATE_TEST_SUITE_P(, Pairing, testing::Bool(),
                         [](const auto& info) { return info.param ? "Linked" : "Opened"; });

}  // namespace
}  // namespace marchkit::test
