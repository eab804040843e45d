// Holds docs/reference.md, which lists the public interface, against what Bazel finds.

#include <set>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/checkout.h"
#include "toolchain/support/text.h"

namespace marchkit::test {
namespace {

std::string Replaced(std::string text, const std::string& part, const std::string& by) {
  const size_t at = text.find(part);
  return at == text.npos ? text : text.replace(at, part.size(), by);
}

// Returns what is between backquotes in each line.
std::vector<std::vector<std::string>> QuotedByLine() {
  std::vector<std::vector<std::string>> lines;
  for (const std::string& line : Split(SharedCheckout().Run("cat docs/reference.md").out, "\n")) {
    const auto pieces = Pieces(line, "`");
    lines.emplace_back();
    for (size_t i = 1; i < pieces.size(); i += 2) lines.back().emplace_back(pieces[i]);
  }
  return lines;
}

// Returns the labels, with an example for each placeholder. `:name` is in the package before it.
std::set<std::string> Labels() {
  std::set<std::string> labels;
  for (const auto& line : QuotedByLine()) {
    std::string package;
    for (const std::string& quoted : line) {
      std::string label;
      if (const size_t at = quoted.find("//"); at != quoted.npos) {
        label = quoted.substr(at);
        package = label.substr(0, label.find(':'));
      } else if (quoted.starts_with(':')) {
        label = package + quoted;
      } else if (quoted.ends_with(".lock")) {
        label = package + ":conda/" + quoted;
      }
      if (!label.empty())
        labels.insert(Replaced(Replaced(label, "NAME", "haswell"), "FEATURE", "avx2"));
    }
  }
  return labels;
}

TEST(Reference, NamesOnlyLabelsThatExistAndArePublic) {
  std::string targets, files;
  for (const std::string& label : Labels()) {
    if (label.ends_with(".bzl")) {
      files += " " + label.substr(label.find(':') + 1);
    } else {
      targets += " " + label;
    }
  }
  ASSERT_GT(Split(targets).size(), 30u);
  EXPECT_THAT(SharedCheckout().Run("ls" + files), Exits(0, "defs.bzl"));

  // A package of a user's may see each of them, so the query leaves nothing over.
  SharedCheckout().Write("reader/BUILD.bazel", "filegroup(name = 'reader')");
  const Result result = SharedCheckout().Run("bazel query 'let named = set(" + targets +
                                             ") in $named except visible(//reader, $named)'");
  EXPECT_THAT(result, Exits(0, ""));
  EXPECT_EQ(result.out, "");
}

TEST(Reference, NamesOnlyRulesThatCanBeLoaded) {
  const Result result = SharedCheckout().Run(R"sh(mkdir -p rules
rules=$(sed -n '/^## Rules/,/^## The/s/^| \[`\([a-z_]*\)`.*/"\1",/p' docs/reference.md)
echo "load('//:defs.bzl', $rules)" | tee rules/BUILD.bazel
bazel query '//rules:*')sh");
  EXPECT_THAT(result, Exits(0, "\"cc_release\","));
}

}  // namespace
}  // namespace marchkit::test
