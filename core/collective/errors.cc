#include "core/collective/errors.h"

#include <cstdarg>
#include <cstdio>

namespace marchkit::collective {
namespace {

thread_local char message[640];

}  // namespace

Status Fail(Status status, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof(message), format, arguments);
  va_end(arguments);
  return status;
}

Status FailedCall(const char* function) {
  return Fail(MARCHKIT_GROUP_FAILED, "%s failed: %m", function);
}

const char* LastError() { return message; }

}  // namespace marchkit::collective
