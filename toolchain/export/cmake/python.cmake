# Lets CMake's modules for Python search the host, and no others. toolchain.cmake includes this.
#
# Python's headers and library belong to an interpreter of the host's. find_package has no hook, but
# it sets CMAKE_FIND_PACKAGE_NAME when it starts, and restores it when it ends.

function(_marchkit_search_for_python variable access package)
  if(NOT access MATCHES "MODIFIED_ACCESS|REMOVED_ACCESS")
    return()
  endif()
  # In a cross build the search ends without the modules' suffix, which scikit-build-core knows.
  if(DEFINED _marchkit_saved_CMAKE_FIND_ROOT_PATH_MODE_INCLUDE AND CMAKE_CROSSCOMPILING AND SKBUILD_SOABI)
    set(Python_SOABI "${SKBUILD_SOABI}" PARENT_SCOPE)
    set(Python3_SOABI "${SKBUILD_SOABI}" PARENT_SCOPE)
  endif()
  foreach(kind INCLUDE LIBRARY)
    set(mode CMAKE_FIND_ROOT_PATH_MODE_${kind})
    if(NOT access MATCHES "REMOVED" AND package MATCHES "^Python([23]|Libs)?$")
      if(NOT DEFINED _marchkit_saved_${mode})
        set(_marchkit_saved_${mode} "${${mode}}" PARENT_SCOPE)
        set(${mode} NEVER PARENT_SCOPE)
      endif()
    elseif(DEFINED _marchkit_saved_${mode})
      set(${mode} "${_marchkit_saved_${mode}}" PARENT_SCOPE)
      unset(_marchkit_saved_${mode} PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

variable_watch(CMAKE_FIND_PACKAGE_NAME _marchkit_search_for_python)
