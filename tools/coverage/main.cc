// Merges coverage for Bazel, which calls it for each test with --coverage_dir and
// --source_file_manifest, and for all tests with --reports_file.

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "toolchain/support/files.h"
#include "tools/coverage/lcov.h"

namespace {

using marchkit::support::Fail;
using marchkit::support::Lines;
using marchkit::support::ReadFile;
using Options = std::map<std::string, std::string>;

std::vector<std::string> LinesOf(const Options& options, const std::string& name) {
  return options.contains(name) ? Lines(ReadFile(options.at(name))) : std::vector<std::string>();
}

std::vector<std::string> Tracefiles(const Options& options) {
  std::vector<std::string> paths = LinesOf(options, "--reports_file");
  if (!options.contains("--coverage_dir")) return paths;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(options.at("--coverage_dir"))) {
    const std::string extension = entry.path().extension();
    if (extension == ".dat") paths.push_back(entry.path());
    if (extension == ".gcda" || extension == ".profdata") {
      Fail(
          "this reads only lcov. Add --experimental_use_llvm_covmap and "
          "--experimental_generate_llvm_lcov.");
    }
  }
  return paths;
}

}  // namespace

int main(int argc, char** argv) {
  Options options;
  for (const std::string& word : std::vector<std::string>(argv + 1, argv + argc)) {
    options[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
  }
  if (!options.contains("--output_file")) Fail("this is for `bazel coverage` to run.");

  // The manifest lists what --instrumentation_filter selects.
  const std::vector<std::string> manifest = LinesOf(options, "--source_file_manifest");
  const std::set<std::string> selected(manifest.begin(), manifest.end());
  // The compiler knows a header under strip_include_prefix by another path.
  std::map<std::string, std::string> originals;
  for (const std::string& line : LinesOf(options, "--sources_to_replace_file")) {
    originals[line.substr(0, line.find(':'))] = line.substr(line.find(':') + 1);
  }
  const auto rename = [&](std::string name) {
    name = std::filesystem::path(name).lexically_normal();
    if (originals.contains(name)) name = originals[name];
    return !options.contains("--source_file_manifest") || selected.contains(name) ? name : "";
  };

  marchkit::coverage::Report report;
  for (const std::string& path : Tracefiles(options)) report.Add(ReadFile(path), rename);
  marchkit::support::WriteFile(options["--output_file"], report.Tracefile());
}
