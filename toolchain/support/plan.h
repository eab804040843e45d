// What a build system tells one of our programs to do. plan.bzl writes it for Bazel's rules.
//
// A plan is a text file whose lines are a key, a space and a value. A key may repeat. In a value,
// \n stands for a line break and \\ for a backslash.
//
//   label //app:blur
//   variant x86-64
//   object blur.o
//   variant haswell
//   object blur_haswell.o

#ifndef MARCHKIT_TOOLCHAIN_SUPPORT_PLAN_H_
#define MARCHKIT_TOOLCHAIN_SUPPORT_PLAN_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace marchkit::support {

class Plan {
 public:
  // Ends the program if the file cannot be read.
  static Plan Read(const std::string& path) { return ReadAll({path}); }
  static Plan ReadAll(const std::vector<std::string>& paths);

  // Returns a line of a plan.
  static std::string Line(std::string_view key, std::string_view value);

  // Returns the key's values in their order.
  std::vector<std::string> All(std::string_view key) const;

  // Returns the key's first value, and ends the program if it has none.
  std::string One(std::string_view key) const;

  bool Has(std::string_view key) const { return !All(key).empty(); }

  // Returns a plan for each line with this key, which holds that line and those up to the next one.
  std::vector<Plan> Groups(std::string_view key) const;

  // Prints each message after the plan's `label`, and returns whether there were any.
  bool Report(const std::vector<std::string>& messages) const;

 private:
  std::vector<std::pair<std::string, std::string>> lines_;
};

}  // namespace marchkit::support

#endif  // MARCHKIT_TOOLCHAIN_SUPPORT_PLAN_H_
