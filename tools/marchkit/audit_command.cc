#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "toolchain/support/status.h"
#include "toolchain/support/text.h"
#include "tools/audit/limits.h"
#include "tools/audit/report.h"
#include "tools/audit/survey.h"
#include "tools/audit/system/abis.h"
#include "tools/audit/verdict.h"
#include "tools/marchkit/commands.h"

namespace marchkit {
namespace {

struct Request {
  audit::Limits limits;
  std::vector<std::string> paths;
  bool json = false;
  bool all = false;
};

Status SetLimit(std::string_view option, std::string_view value, audit::Limits& limits) {
  if (option == "--cpu") {
    const StatusOr<audit::CpuLimit> cpu = audit::ParseCpuLimit(value);
    if (cpu.ok()) limits.cpu = *cpu;
    return cpu.status();
  }
  if (option == "--abi") {
    const StatusOr<const audit::Abi*> abi = audit::FindAbi(value);
    if (abi.ok() && std::ranges::count(limits.abis, *abi) == 0) limits.abis.push_back(*abi);
    return abi.status();
  }
  if (option == "--gpu") return audit::ParseGpus(value, limits.gpus);
  if (option == "--allow-file") {
    const auto patterns = audit::ReadAllowList(std::string(value));
    if (patterns.ok()) limits.allow.insert(limits.allow.end(), patterns->begin(), patterns->end());
    return patterns.status();
  }
  if (option == "--provided") {
    limits.provided.emplace_back(Trim(value));
  } else if (option == "--underlinked") {  // Private to portability_test.
    limits.underlinked.emplace_back(value);
  } else {
    limits.allow.emplace_back(Trim(value));
  }
  return {};
}

StatusOr<Request> Parse(Arguments arguments) {
  Request request;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string_view argument = *next++;
    const std::string_view option = argument.substr(0, argument.find('='));
    if (argument == "--") {
      request.paths.insert(request.paths.end(), next, arguments.end());
      break;
    }
    if (!argument.starts_with('-')) {
      request.paths.emplace_back(argument);
    } else if (argument == "--json") {
      request.json = true;
    } else if (argument == "--all") {
      request.all = true;
    } else if (argument == "--skip-cpu") {
      request.limits.skip_cpu = true;
    } else if (argument == "--trust-dispatch") {
      request.limits.trust_dispatch = true;
    } else if (argument == "--trust-unchecked") {
      request.limits.trust_unchecked = true;
    } else if (HasField("--cpu --abi --gpu --allow --allow-file --provided --underlinked",
                        option)) {
      const std::string_view value = option != argument        ? argument.substr(option.size() + 1)
                                     : next != arguments.end() ? *next++
                                                               : "";
      if (value.empty()) return Status(Fault::kUsage, Cat(option, " needs a value"));
      if (Status status = SetLimit(option, value, request.limits); !status.ok()) return status;
    } else {
      return Status(Fault::kUsage, Cat("`audit` does not take '", Printable(argument), "'"));
    }
  }
  if (request.paths.empty()) return Status(Fault::kUsage, "name a file or folder to audit");
  if (request.limits.skip_cpu && request.limits.cpu) {
    return Status(Fault::kUsage, "--cpu needs what --skip-cpu leaves out. Give one of them");
  }
  return request;
}

// Shows one line on a terminal, once the work has taken long enough to notice.
audit::Survey SurveyWithProgress(const Request& request) {
  using Clock = std::chrono::steady_clock;
  constexpr auto kInterval = std::chrono::milliseconds(200);
  constexpr std::string_view kClearLine = "\r\033[K";
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  Clock::time_point due = Clock::now() + kInterval;
  bool shown = false;
  const auto show = [&](const std::string& path, double share) {
    if (!on_terminal || Clock::now() < due) return;
    due = Clock::now() + kInterval;
    shown = true;
    std::cerr << Cat(kClearLine, "Auditing ", Printable(path.substr(path.rfind('/') + 1, 50)), ": ",
                     static_cast<int>(100 * share), "%");
  };
  audit::Survey survey = audit::SurveyPaths(request.paths, audit::ScopeOf(request.limits), show);
  if (shown) std::cerr << kClearLine;
  return survey;
}

}  // namespace

StatusOr<int> AuditCommand(Arguments arguments) {
  // `bazel run` starts this program in its runfiles, but paths are the user's.
  std::error_code error;
  if (const char* folder = std::getenv("BUILD_WORKING_DIRECTORY");
      folder != nullptr &&
      std::filesystem::current_path(error).parent_path().filename() == "marchkit.runfiles") {
    std::filesystem::current_path(folder, error);
  }
  const StatusOr<Request> request = Parse(arguments);
  if (!request.ok()) return request.status();
  const audit::Survey survey = SurveyWithProgress(*request);
  const audit::Verdict verdict = audit::Judge(survey, request->limits);
  if (request->json) {
    audit::WriteJson(survey, request->limits, verdict, std::cout);
  } else {
    const bool colour = isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
    audit::WriteText(survey, request->limits, verdict, {request->all, colour}, std::cout);
  }
  for (const audit::Problem& problem : survey.problems) {
    std::cerr << "marchkit: " << Printable(problem.path) << ": " << Printable(problem.message)
              << ".\n";
  }
  if (!survey.problems.empty()) return kTrouble;
  return verdict.ok() ? 0 : kLimitBroken;
}

}  // namespace marchkit
