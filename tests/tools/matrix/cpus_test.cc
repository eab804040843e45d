// Holds the lists of CPUs that cannot be generated against the CPU table.

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"
#include "toolchain/runtime/cpu_models.h"
#include "toolchain/support/feature_names.h"
#include "tools/emulate/qemu_cpu.h"

namespace marchkit::test {
namespace {

// Returns what follows `key` on each line of a workflow that has it.
std::vector<std::string> Values(const std::string& workflow, const std::string& key) {
  std::vector<std::string> values;
  for (const std::string& line : Split(ReadFile(Path(workflow)), "\n")) {
    if (const size_t at = line.find(key); at != std::string::npos)
      values.push_back(line.substr(at + key.size()));
  }
  return values;
}

TEST(Matrix, KnowsWhatTheEmulatorCannotModel) {
  std::vector<std::string> cpus;
  for (const marchkit_cpu_model& cpu : marchkit_cpu_models) {
    if (!NotEmulated(FeatureWords(cpu.features)).empty()) cpus.emplace_back(cpu.name);
  }
  EXPECT_EQ(Split(Variable("NEED_HARDWARE")), cpus);
}

TEST(Workflow, HasAJobForEachCpuOfTheMatrix) {
  for (const char* workflow : {"workflow", "example"}) {
    EXPECT_EQ(Split(Values(workflow, " cpu: [").at(0), ", ]"), Split(Variable("MATRIX_CPUS")))
        << workflow;
  }
}

TEST(Workflow, RunsTheCommandsOfCi) {
  // Either may leave out options that only shape the output, and a job covers one CPU.
  const auto commands = [](const std::string& file) {
    return Split(
        Shell(".", R"sh(sed -E 's/ "\$\{quiet\[@\]\}"| --keep_going| \\$//g; s/"//g; )sh"
                   R"sh(s/matrix_\$CPU/matrix/; s/\$CPU/haswell/' )sh" +
                       Path(file) +
                       " | grep -oE '(tools/bazel (build|test) .*|^ *(- )?run: \\.ci/run)' | sed "
                       "'s/.*run: //'")
            .out,
        "\n");
  };
  std::vector<std::string> allowed = commands("ci");
  allowed.emplace_back(".ci/run");
  EXPECT_THAT(commands("workflow"),
              testing::AllOf(testing::SizeIs(3), testing::IsSubsetOf(allowed)));
}

}  // namespace
}  // namespace marchkit::test
