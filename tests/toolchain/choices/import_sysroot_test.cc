// Reads a tree that is laid out as Debian's are.

#include <string>
#include <utility>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

constexpr char kTree[] = R"(
mkdir -p 'a root' out kernel/{asm,asm-generic,linux}
echo '#define LINUX_VERSION_CODE 396288' >kernel/linux/version.h
cd 'a root'
mkdir -p etc usr/include/{linux,c++,x86_64-linux-gnu/bits} {usr/,}lib/x86_64-linux-gnu
printf '#define\t__GLIBC_MINOR__\t31\n' >usr/include/features.h
touch usr/include/{linux/version.h,c++/vector,x86_64-linux-gnu/bits/types.h}
echo inside >etc/passwd
ln -s /etc/passwd usr/include/absolute.h
ln -s ../../../../../../../../etc/passwd usr/include/climbing.h
ln -s /etc/group usr/include/dangling.h
ln -s . usr/include/linux/itself
ln -s endless.h usr/include/endless.h
cd lib/x86_64-linux-gnu
echo loader >ld-2.31.so
ln -s ld-2.31.so ld-linux-x86-64.so.2
echo ssl >libssl.so.1.1
cd ../../usr/lib/x86_64-linux-gnu
touch crti.o
ln -s /lib/x86_64-linux-gnu/libssl.so.1.1 libssl.so
echo 'GROUP ( /lib/x86_64-linux-gnu/libc.so.6 AS_NEEDED(/lib64/ld-linux-x86-64.so.2) )' >libc.so
cd ../../../../out
)";

Result Import(const std::string& before, const std::string& arguments, const std::string& after) {
  return Shell(ScratchFolder(), kTree + before + "\nbash " + Path("import") +
                                    " \"$PWD/../a root\" " + arguments + " ../kernel\n" + after);
}

constexpr char kArguments[] = "x86_64 2.31 lib64/ld-linux-x86-64.so.2";

TEST(ImportSysroot, FollowsLinksOnlyInsideTheTree) {
  EXPECT_EQ(Import("", kArguments, "cd usr/include; cat *ing.h absolute.h; echo *.h */*").out,
            "inside\ninside\nabsolute.h climbing.h features.h bits/types.h linux/itself "
            "linux/version.h\n");
}

TEST(ImportSysroot, GivesTheLinkerAndTheLoaderTheirFiles) {
  EXPECT_EQ(Import("", kArguments, "cat usr/lib64/lib{c,ssl}.so lib64/*").out,
            "GROUP ( libc.so.6 AS_NEEDED(ld-linux-x86-64.so.2) )\nssl\nloader\nssl\n");
}

TEST(ImportSysroot, FollowsAnAbsoluteLinkAsBazelUnpacksIt) {
  const std::string link =
      R"(ln -s "$PWD/../a root/etc/passwd" "../a root/usr/include/unpacked.h")";
  EXPECT_EQ(Import(link, kArguments, "cat usr/include/unpacked.h").out, "inside\n");
}

TEST(ImportSysroot, KeepsTheNewerKernelHeaders) {
  for (const auto& [theirs, kept] : {std::pair("199168", "396288"), {"397000", "397000"}}) {
    const std::string write = "echo '#define LINUX_VERSION_CODE " + std::string(theirs) +
                              "' >'../a root/usr/include/linux/version.h'";
    EXPECT_THAT(Import(write, kArguments, "cat usr/include/linux/version.h"), Exits(0, kept));
  }
}

TEST(ImportSysroot, NamesWhatIsWrong) {
  EXPECT_THAT(Import("", "x86_64 2.28 lib64/ld-linux-x86-64.so.2", ""),
              Exits(1, "has glibc 2.31, not 2.28"));
  EXPECT_THAT(Import("", "aarch64 2.31 lib/ld-linux-aarch64.so.1", ""), Exits(1, "for aarch64"));
  EXPECT_THAT(Import("rm -r ../a*/usr/include", kArguments, ""),
              Exits(1, "has no usr/include/features.h"));
  EXPECT_THAT(Import("echo >../a\\ root/usr/include/features.h", kArguments, ""),
              Exits(1, "another C library"));
}

}  // namespace
}  // namespace marchkit::test
