/* What makes _FORTIFY_SOURCE work with Clang.

   glibc's checking wrappers are written for GCC. Clang drops those that call their own symbol under
   another name, cannot forward `...`, and has forgotten the members of a struct by the time it
   inlines. So each function gets an overload whose buffer has pass_object_size. A call prefers it,
   and measures the buffer where the call stands. Its address cannot be taken, so `&read` is still
   glibc's function.

   The headers that use this file are those that glibc reads only when it fortifies. */

#ifndef __MARCHKIT_FORTIFY_OVERLOADS_H
#define __MARCHKIT_FORTIFY_OVERLOADS_H

/* nvcc does not know the attributes, and GPU code has a printf of its own. glibc has had overloads
   like these since 2.40. */
#if defined __clang__ && defined __fortify_function && !defined __NVCC__ && !defined __CUDA__ && \
    !defined __HIP__ && !__GLIBC_PREREQ(2, 40)
#define __MARCHKIT_FORTIFY 1

#if __USE_FORTIFY_LEVEL > 2
#define __MARCHKIT_PASS(kind) const __attribute__((__pass_dynamic_object_size__(kind)))
#else
#define __MARCHKIT_PASS(kind) const __attribute__((__pass_object_size__(kind)))
#endif

/* These mark a pointer parameter. From level 2, a string must stay within its member of a struct;
   raw memory may always fill the whole object. */
#define __MARCHKIT_MEMBER __MARCHKIT_PASS(__USE_FORTIFY_LEVEL > 1)
#define __MARCHKIT_OBJECT __MARCHKIT_PASS(0)

/* The bytes behind a parameter with that mark, or (size_t)-1. */
#define __MARCHKIT_MEMBER_SIZE(pointer) __builtin_object_size(pointer, __USE_FORTIFY_LEVEL > 1)
#define __MARCHKIT_OBJECT_SIZE(pointer) __builtin_object_size(pointer, 0)

#define __MARCHKIT_NOTHROW __attribute__((__nothrow__))
#define __MARCHKIT_OVERLOAD __fortify_function __attribute__((__overloadable__))

/* Follows each overload. Old C says `char* strcpy();`, which Clang matches with the latest
   declaration of the name, so that must be glibc's. */
#ifdef __cplusplus
#define __MARCHKIT_REDECLARE(name)
#else
#define __MARCHKIT_REDECLARE(name) extern __typeof__(*&name) name;
#endif

/* The count for a function that is not told how much it may write. */
#define __MARCHKIT_UNBOUNDED ((__SIZE_TYPE__) - 1)

/* Defines an overload that writes up to `count` elements of `unit` bytes to the parameter __buffer,
   which has the mark MEMBER or OBJECT. Unless that is known to fit, or nothing is known, it
   evaluates `checked`, in which __room is the number of elements that fit. */
#define __MARCHKIT_CHECK(type, name, parameters, arguments, mark, count, unit, checked) \
  __MARCHKIT_OVERLOAD type name parameters {                                            \
    const __SIZE_TYPE__ __bytes = __MARCHKIT_##mark##_SIZE(__buffer);                   \
    const __SIZE_TYPE__ __room = __bytes / (unit);                                      \
    const int __fits = (__SIZE_TYPE__)(count) <= __room;                                \
    if (__bytes == __MARCHKIT_UNBOUNDED || (__builtin_constant_p(__fits) && __fits)) {  \
      return (&name)arguments;                                                          \
    }                                                                                   \
    return checked;                                                                     \
  }                                                                                     \
  __MARCHKIT_REDECLARE(name)

/* A function with `...` is never inlined, so it needs a body. In C++ that may not be static, or a
   module could not export std::printf. */
#ifdef __cplusplus
#define __MARCHKIT_VARIADIC inline __attribute__((__overloadable__, __visibility__("hidden")))
#else
#define __MARCHKIT_VARIADIC static __inline __attribute__((__overloadable__, __unused__))
#endif

#define __MARCHKIT_FORMAT(format, first) __attribute__((__format__(__printf__, format, first)))

/* The `flag` of glibc's checking printf functions: above 0, they refuse %n in writable memory. */
#define __MARCHKIT_FLAG (__USE_FORTIFY_LEVEL - 1)

/* Defines an overload whose last named parameter is __format. `checked` takes the rest as __list.
 */
#define __MARCHKIT_CHECK_FORMAT(type, name, parameters, checked) \
  __MARCHKIT_VARIADIC type name parameters {                     \
    __builtin_va_list __list;                                    \
    int __result;                                                \
    __builtin_va_start(__list, __format);                        \
    __result = checked;                                          \
    __builtin_va_end(__list);                                    \
    return __result;                                             \
  }                                                              \
  __MARCHKIT_REDECLARE(name)

#endif
#endif
