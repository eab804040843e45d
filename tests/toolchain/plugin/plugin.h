// A plug-in's interface, in the manner of a framework that shares C++ objects with it.

#ifndef MARCHKIT_TESTS_TOOLCHAIN_PLUGIN_PLUGIN_H_
#define MARCHKIT_TESTS_TOOLCHAIN_PLUGIN_PLUGIN_H_

#include <exception>
#include <iosfwd>
#include <latch>
#include <string>
#include <system_error>

namespace plugin {

// Writes a line for each part of the standard library that it tries.
void Exercise(std::ostream& out, std::string& text);

void Append(std::u16string text);
void CountDown(std::latch& latch);
void DeleteAligned(void* data);
void ThrowSystemError();
std::exception_ptr MakeException();
bool IsMissingFile(const std::error_code& code);
int NewStreamIndex();
int UncaughtExceptions();
std::terminate_handler TerminateHandler();

}  // namespace plugin

#endif  // MARCHKIT_TESTS_TOOLCHAIN_PLUGIN_PLUGIN_H_
