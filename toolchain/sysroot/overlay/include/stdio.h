/* Since 2.38, glibc declares asprintf, vasprintf and fopencookie without _GNU_SOURCE. */

/* glibc 2.17 includes this header for single types too, and then leaves _STDIO_H undefined. */
#include_next <stdio.h>

#if defined _STDIO_H && !defined __MARCHKIT_STDIO_H
#define __MARCHKIT_STDIO_H

#if defined __USE_MISC && !defined __USE_GNU && !defined __cplusplus && !__GLIBC_PREREQ(2, 38)
extern int asprintf(char** __restrict, const char* __restrict, ...) __THROWNL
    __attribute__((__format__(__printf__, 2, 3))) __wur;
extern int vasprintf(char** __restrict, const char* __restrict, __gnuc_va_list)
__THROWNL
__attribute__((__format__(__printf__, 2, 0))) __wur;

/* Before 2.28, these types follow even a _GNU_SOURCE that was defined too late for the rest. */
#if !defined _GNU_SOURCE || __GLIBC_PREREQ(2, 28)
typedef __ssize_t cookie_read_function_t(void*, char*, size_t);
typedef __ssize_t cookie_write_function_t(void*, const char*, size_t);
typedef int cookie_seek_function_t(void*, __off64_t*, int);
typedef int cookie_close_function_t(void*);
typedef struct {
  cookie_read_function_t* read;
  cookie_write_function_t* write;
  cookie_seek_function_t* seek;
  cookie_close_function_t* close;
} cookie_io_functions_t;
#endif
extern FILE* fopencookie(void* __restrict, const char* __restrict, cookie_io_functions_t) __THROW;
#endif

#endif
