# CMake's CUDA language and FindCUDAToolkit. toolchain.cmake includes this.

# nvcc takes its host compiler's default for C++17, which holds for cc and not for c++.
set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_C_COMPILER}")

# The first would override the line above. The second serves where CMake questions nvcc without -ccbin.
set(ENV{CUDAHOSTCXX} "${CMAKE_C_COMPILER}")
set(ENV{NVCC_CCBIN} "${CMAKE_C_COMPILER}")

# Lets the find commands search a toolkit, unless it shares its folder with the host's libraries.
function(_marchkit_search_toolkit variable access folder)
  if(NOT access MATCHES "MODIFIED_ACCESS" OR NOT EXISTS "${folder}/include/cuda_runtime.h")
    return()
  endif()
  if(EXISTS "${folder}/include/stdio.h")
    message(WARNING "marchkit does not search the CUDA toolkit in ${folder}, since the host's libraries are there too. "
                    "Install a toolkit in a folder of its own, and set CUDACXX to its nvcc.")
    return()
  endif()
  list(APPEND CMAKE_FIND_ROOT_PATH "${folder}")
  list(REMOVE_DUPLICATES CMAKE_FIND_ROOT_PATH)
  set(CMAKE_FIND_ROOT_PATH "${CMAKE_FIND_ROOT_PATH}" PARENT_SCOPE)
endfunction()

# CMake chooses the toolkit after it has read this file, and has no other hook between that and its
# search for the toolkit's libraries. The language sets the first variable, and the package the second.
variable_watch(CMAKE_CUDA_COMPILER_TOOLKIT_ROOT _marchkit_search_toolkit)
variable_watch(CUDAToolkit_TARGET_DIR _marchkit_search_toolkit)
