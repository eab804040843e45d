#include <cstdarg>
#include <memory>
#include <stdexcept>
#include <string>

#include "tests/toolchain/multi_cpu/shapes.h"

std::string Selected();

// Its layout depends on the CPU, and no public header names it.
struct Private {
  virtual ~Private() = default;
  virtual std::string Text() const { return text; }
  char padding[8 * sizeof COMPILED_FOR] = {};
  std::string text = "initialised";
};

namespace {

struct Global {
  Global() {
    Record("constructed " COMPILED_FOR);
    // Overwrites the registers in which the first call's arguments wait.
    __asm__ volatile(".irp n,0,1,2,3,4,5,6,7; pcmpeqb %%xmm\\n, %%xmm\\n; .endr" ::
                         : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7");
  }
  ~Global() { Record("destroyed " COMPILED_FOR); }
  std::string text = "initialised";
};

const Global global;

__attribute__((constructor(200))) void First() { Record("first"); }
__attribute__((destructor)) void Last() { Record("last " COMPILED_FOR); }

}  // namespace

void Describe(std::string* out) {
  const char* volatile constant = kInlineConstant;
  const std::shared_ptr<Private> object = std::make_shared<Private>();
  const Private* volatile unknown_type = object.get();
  if (unknown_type->Text() != global.text) throw std::logic_error("wrong layout");
  *out = global.text + " " + InlineFunction() + " " + Template<std::string>() + " " + constant +
         " " + Selected() + " " SELECTED_COPT;
}

void Count() {
  ++inline_variable;
  ++inline_thread_local;
  ++LocalStatic();
}

Shape* MakeShape() { return inline_pointer != nullptr ? new Shape : nullptr; }

void Throw() { throw std::runtime_error("from " COMPILED_FOR); }

double AddUp(long a, long b, long c, long d, long e, long f, long on_stack, int count, ...) {
  auto sum = static_cast<double>(a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * on_stack);
  va_list rest;
  va_start(rest, count);
  for (int i = 0; i < count; ++i) sum += va_arg(rest, double);
  va_end(rest);
  return sum;
}
