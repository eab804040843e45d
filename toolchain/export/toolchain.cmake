# marchkit's toolchain for @CPU@ and glibc @GLIBC@. Pass it as -DCMAKE_TOOLCHAIN_FILE.

set(_marchkit "${CMAKE_CURRENT_LIST_FILE}")
if(IS_SYMLINK "${_marchkit}")
  get_filename_component(_marchkit "${_marchkit}" REALPATH)
endif()
get_filename_component(_marchkit "${_marchkit}" DIRECTORY)

# A system name tells CMake that it cannot run what it builds.
set(_marchkit_is_foreign OFF)
if(NOT "@ARCHITECTURE@" STREQUAL "@HOST@")
  set(_marchkit_is_foreign ON)
  set(CMAKE_SYSTEM_NAME Linux)
  set(CMAKE_SYSTEM_PROCESSOR @ARCHITECTURE@)
endif()

set(CMAKE_CXX_COMPILER "${_marchkit}/bin/c++")
set(CMAKE_C_COMPILER "${_marchkit}/bin/cc")
set(CMAKE_ASM_COMPILER "${_marchkit}/bin/cc")
set(CMAKE_LINKER "${_marchkit}/bin/ld.lld" CACHE FILEPATH "")
foreach(_marchkit_tool ar nm objcopy objdump ranlib readelf strip)
  string(TOUPPER "CMAKE_${_marchkit_tool}" _marchkit_variable)
  set(${_marchkit_variable} "${_marchkit}/bin/llvm-${_marchkit_tool}" CACHE FILEPATH "")
endforeach()

# For link-time optimisation.
foreach(_marchkit_language C CXX)
  set(CMAKE_${_marchkit_language}_COMPILER_AR "${CMAKE_AR}" CACHE FILEPATH "")
  set(CMAKE_${_marchkit_language}_COMPILER_RANLIB "${CMAKE_RANLIB}" CACHE FILEPATH "")
endforeach()

# There is no clang-scan-deps.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# The host's libraries were built for the host's glibc, so only the sysroot and
# the folders in CMAKE_PREFIX_PATH are searched.
string(REPLACE ":" ";" _marchkit_prefixes "$ENV{CMAKE_PREFIX_PATH}")
list(APPEND CMAKE_FIND_ROOT_PATH "${_marchkit}/sysroot" ${CMAKE_PREFIX_PATH} ${_marchkit_prefixes})
list(APPEND CMAKE_SYSTEM_LIBRARY_PATH /usr/lib64)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(_marchkit_kind INCLUDE LIBRARY PACKAGE)
  if(NOT DEFINED CMAKE_FIND_ROOT_PATH_MODE_${_marchkit_kind})
    set(CMAKE_FIND_ROOT_PATH_MODE_${_marchkit_kind} ONLY)
  endif()
endforeach()
set(ENV{PKG_CONFIG_LIBDIR} "${_marchkit}/sysroot/usr/lib64/pkgconfig")

# The auditor counts a library as shipped only if it is found through $ORIGIN.
if(NOT DEFINED CMAKE_BUILD_RPATH_USE_ORIGIN)
  set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
endif()

set(MARCHKIT_EMULATE ${_marchkit_is_foreign} CACHE BOOL "Run tests on an emulated @CPU@ with glibc @GLIBC@")
if(MARCHKIT_EMULATE)
  # From 3.29 on, CMake has the second only for another architecture.
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.29 AND NOT _marchkit_is_foreign)
    set(CMAKE_TEST_LAUNCHER "${_marchkit}/bin/emulate")
  else()
    set(CMAKE_CROSSCOMPILING_EMULATOR "${_marchkit}/bin/emulate")
  endif()
endif()

foreach(_marchkit_part cuda functions python)
  include("${_marchkit}/lib/cmake/${_marchkit_part}.cmake")
endforeach()
