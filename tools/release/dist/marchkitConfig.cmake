# find_package(marchkit) defines the library marchkit::marchkit.
if(NOT TARGET marchkit::marchkit)
  get_filename_component(_marchkit_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(marchkit::marchkit SHARED IMPORTED)
  set_target_properties(marchkit::marchkit PROPERTIES
    IMPORTED_LOCATION "${_marchkit_prefix}/lib/libmarchkit.so"
    IMPORTED_SONAME libmarchkit.so
    INTERFACE_INCLUDE_DIRECTORIES "${_marchkit_prefix}/include")
  unset(_marchkit_prefix)
endif()
