#include "toolchain/plugin/names.h"

#include <string>

#include "gtest/gtest.h"

namespace marchkit::plugin {
namespace {

bool Means(const std::string& pattern, const std::string& demangled) {
  return Matches(pattern, NamesOf(demangled));
}

TEST(Pattern, MatchesWholeNames) {
  EXPECT_TRUE(Means("lib_*", "lib_open"));
  EXPECT_TRUE(Means(" ::a :: f ", "a::f[abi:cxx11]"));
  EXPECT_FALSE(Means("lib", "lib_open"));
  EXPECT_FALSE(Means("f", "a::f"));
  EXPECT_FALSE(Means("a::F", "a::f"));
}

TEST(Pattern, BringsWhatBelongsToAClass) {
  for (const std::string symbol :
       {"a::Shape::Name", "a::Shape::~Shape", "vtable for a::Shape", "typeinfo for a::Shape",
        "typeinfo name for a::Shape", "VTT for a::Shape", "a::Shape::operator<",
        "non-virtual thunk to a::Shape::Name(std::vector<int, std::allocator<int>>) const",
        "a::Shape::operator std::pair<int, int>", "a::Shape::Get() const::instance"}) {
    EXPECT_TRUE(Means("a::Shape", symbol)) << symbol;
    EXPECT_TRUE(Means("a::Shape::*", symbol)) << symbol;
    EXPECT_TRUE(Means("a::*", symbol)) << symbol;
    EXPECT_FALSE(Means("a::Sha", symbol)) << symbol;
    EXPECT_FALSE(Means("std::*", symbol)) << symbol;
  }
}

TEST(Pattern, BringsATemplatesInstances) {
  EXPECT_TRUE(Means("a::Twice", "a::Twice<std::pair<int, int>>"));
  EXPECT_TRUE(Means("a::Box::Get", "a::Box<void (*)(int)>::Get"));
  EXPECT_TRUE(Means("a::Box<unsigned int>", "vtable for a::Box<unsigned int>"));
  EXPECT_FALSE(Means("a::Box<int>", "a::Box<double>::Get"));
  EXPECT_FALSE(Means("a::*", "std::vector<a::Shape>::clear"));
  EXPECT_TRUE(Means("a::Count", "guard variable for b::Result a::Count<int>()::calls"));
  EXPECT_FALSE(Means("b::*", "guard variable for b::Result a::Count<int>()::calls"));
}

TEST(Pattern, NamesOperators) {
  EXPECT_TRUE(Means("a::operator<<", "a::operator<<"));
  EXPECT_TRUE(Means("a::operator<<", "a::operator<<<int>"));
  EXPECT_TRUE(Means("a::operator<", "a::operator<<int>"));
  EXPECT_TRUE(Means("a::S::operator[]", "a::S::operator[]"));
  EXPECT_TRUE(Means("a::S::operator()", "a::S::operator()<int>"));
  EXPECT_TRUE(Means("a::S::operator new", "a::S::operator new"));
  EXPECT_TRUE(Means("a::operators::f", "a::operators::f"));
}

}  // namespace
}  // namespace marchkit::plugin
