// The pieces of the glue that are machine code, as templates for std::format. Each architecture's
// folder has a set.

#ifndef MARCHKIT_TOOLCHAIN_MULTI_CPU_STUBS_H_
#define MARCHKIT_TOOLCHAIN_MULTI_CPU_STUBS_H_

#include <string_view>

namespace marchkit::multi_cpu {

struct Stubs {
  std::string_view architecture;

  // The body of entry point number {0}, which jumps through its slot in .Lslots.
  std::string_view entry_point;

  // Where that slot points until the choice is made. It goes on to marchkit_dispatch_first_call.
  std::string_view first_call;

  // malloc, through memalign with 64.
  std::string_view aligned_malloc;

  // Jumps to {0}, with .Ltable as its argument.
  std::string_view with_table;

  // Directives for the entry point {0}.
  std::string_view attributes;

  // The type of the GNU property for branch protection. All the code is fit for both of its kinds.
  std::string_view protection;
};

}  // namespace marchkit::multi_cpu

#endif  // MARCHKIT_TOOLCHAIN_MULTI_CPU_STUBS_H_
