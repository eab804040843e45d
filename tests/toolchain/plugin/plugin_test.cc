// Inspects portable shared libraries, and loads them on the oldest runtime and on the host's.

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::vector<std::string> Exports(const std::string& library) {
  return Split(Output({Path("nm"), "-DC", "--defined-only", "-j", Path(library)}), "\n");
}

TEST(Library, ExportsOnlyWhatThePatternsMatch) {
  EXPECT_THAT(Exports("shapes"),
              testing::UnorderedElementsAre(
                  "entry_two", "run", HasSubstr("shapes::Thrice<int>"), "shapes::Throw()",
                  "int shapes::Twice<int>(int)", "double shapes::Twice<double>(double)",
                  "shapes::Shape::Name[abi:cxx11]() const", "shapes::Shape::~Shape()",
                  "shapes::Shape::~Shape()", "shapes::Shape::~Shape()", "vtable for shapes::Shape",
                  "typeinfo for shapes::Shape", "typeinfo name for shapes::Shape"));
}

TEST(Library, HasASonameAndFullRelro) {
  const std::string text = Output({Path("readelf"), "-d", "-l", Path("shapes")});
  for (const char* part : {"soname: [libshapes.so]", "BIND_NOW", "GNU_RELRO"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  EXPECT_THAT(text, Not(HasSubstr("libstdc++")));
}

TEST(Library, RunsItsInitialisersAndCallsItsHost) {
  EXPECT_THAT(Execute({Path("emulate"), Path("loader"), Path("shapes")}), Exits(42, "registered"));
}

TEST(Library, IsFoundThroughTheCallersPathUnderEmulation) {
  EXPECT_THAT(Shell(".", "LD_LIBRARY_PATH=/usr/lib/x86_64-linux-gnu:$(dirname " + Path("shapes") +
                             ") " + Path("emulate") + " " + Path("loader") + " libshapes.so"),
              Exits(42, "registered"));
}

TEST(Library, LooksForItsLibrariesBesideItselfAlone) {
  EXPECT_THAT(Output({Path("readelf"), "-d", Path("hosted")}), HasSubstr("runpath: [$ORIGIN]\n"));
  EXPECT_THAT(Execute({Path("loader"), Path("hosted")}), Exits(42, "registered"));
}

TEST(Library, CanBeLinkedAndKeepsItsOwnFunctions) {
  EXPECT_THAT(Execute({Path("user")}), Exits(2, "caught shape 8"));
}

TEST(StringAbi, ReachesTheDependencies) {
  EXPECT_THAT(Exports("plugin_new"), testing::Contains(HasSubstr("std::__cxx11::basic_string")));
  EXPECT_THAT(Exports("plugin_old"), testing::Each(Not(HasSubstr("cxx11"))));
  EXPECT_THAT(Execute({Path("loader"), Path("plugin_new"), Path("framework_old")}),
              Exits(1, "undefined symbol: _ZN6plugin8Exercise"));
}

constexpr char kExpected[] = R"(loaded
strings 7line 2  3.14"word"0.1 0.100000 5
containers 100 10 1 0
vector::_M_range_check: __n (which is 
stoi
bad_function_call
range
Invalid argument
std::future_error: Broken promise
std::future_error: No associated state
threads 40 2 1
files content 1 No such file or directory 3
host and plug-in
in flight 1
thrown: No such file or directory
made
shared 11
)";

class SystemRuntime : public testing::TestWithParam<std::string> {
 protected:
  static Result Load(const std::string& prefix) {
    return Shell(ScratchFolder(), prefix + " " + Path("loader") + " " +
                                      Path("plugin_" + GetParam()) + " " +
                                      Path("framework_" + GetParam()));
  }
};

TEST_P(SystemRuntime, WorksOnGcc485s) {
  const Result result = Load(Path("emulate"));
  EXPECT_EQ(result.out, kExpected) << result;
}

TEST_P(SystemRuntime, WorksOnThisMachines) {
  const Result result = Load("");
  EXPECT_EQ(result.out, kExpected) << result;
  EXPECT_EQ(result.err, "same category 1\n");
}

TEST_P(SystemRuntime, IsReallyTheSystems) {
  const std::string text = Output({Path("readelf"), "-dsW", Path("plugin_" + GetParam())});
  EXPECT_THAT(text, HasSubstr("[libstdc++.so.6]"));
  EXPECT_THAT(text, HasSubstr("UND __cxa_throw@CXXABI_1.3"));
  EXPECT_THAT(text, HasSubstr("UND _Unwind_Resume@GCC_3.0"));
}

INSTANTIATE_TEST_SUITE_P(, SystemRuntime, testing::Values("new", "old"));

}  // namespace
}  // namespace marchkit::test
