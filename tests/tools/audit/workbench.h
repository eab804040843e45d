// A folder in which a test builds small files and audits them.

#ifndef MARCHKIT_TESTS_TOOLS_AUDIT_WORKBENCH_H_
#define MARCHKIT_TESTS_TOOLS_AUDIT_WORKBENCH_H_

#include <string>

#include "gtest/gtest.h"
#include "nlohmann/json_fwd.hpp"
#include "tests/support/process.h"

namespace marchkit::test {

class Workbench : public testing::Test {
 protected:
  // Runs a script that has LLVM's tools, `cc` for the baseline, `marchkit`, and $gcc,
  // the folder of the C++ runtime.
  Result Run(const std::string& script) const;

  // The same, and it has to succeed.
  void Do(const std::string& script) const;

  // Compiles C into a file.
  void Build(const std::string& name, const std::string& source,
             const std::string& flags = "") const;

  Result Audit(const std::string& arguments) const { return Run("marchkit audit " + arguments); }
  nlohmann::json Json(const std::string& arguments) const;

  const std::string folder_ = ScratchFolder();
};

}  // namespace marchkit::test

#endif  // MARCHKIT_TESTS_TOOLS_AUDIT_WORKBENCH_H_
