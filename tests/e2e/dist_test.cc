// Unpacks //:dist, and uses it on the configuration's CPU with glibc 2.17.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

TEST(Dist, HoldsTheReleaseAndNothingOfThisMachine) {
  EXPECT_EQ(Shell(".",
                  "TZ=UTC tar --numeric-owner -tvzf $PATH_OF_dist | tr -s ' ' | "
                  "cut -d ' ' -f 1,2,4,6")
                .out,
            "drwxr-xr-x 0/0 2000-01-01 marchkit/\n"
            "drwxr-xr-x 0/0 2000-01-01 marchkit/bin/\n"
            "-rwxr-xr-x 0/0 2000-01-01 marchkit/bin/marchkit\n"
            "drwxr-xr-x 0/0 2000-01-01 marchkit/include/\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/include/marchkit.h\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/include/marchkit.hpp\n"
            "drwxr-xr-x 0/0 2000-01-01 marchkit/lib/\n"
            "-rwxr-xr-x 0/0 2000-01-01 marchkit/lib/libmarchkit.so\n");
  EXPECT_EQ(ReadFile(Path("dist")).substr(4, 4), std::string(4, '\0')) << "gzip's time stamp";
}

TEST(Dist, RunsOnTheOldestSystem) {
  const std::string folder = ScratchFolder();
  Output({"tar", "-C", folder, "-xzf", Path("dist")});
  EXPECT_THAT(Execute({Path("emulate"), folder + "/marchkit/bin/marchkit", "cpu"}),
              Exits(0, "Best config"));
  EXPECT_EQ(Output({Path("emulate"), Path("user"), folder + "/marchkit/lib/libmarchkit.so"}),
            "3.75\n");
}

}  // namespace
}  // namespace marchkit::test
