# docs/cmake.md describes this project. Configure it with an exported toolchain.
cmake_minimum_required(VERSION 3.20)
project(imaging CXX)
enable_testing()

marchkit_multi_cpu_library(blur SOURCES blur.cc blur.h FUNCTIONS Blur BlurVariant CPUS haswell skylake-avx512)
target_include_directories(blur PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>" "$<INSTALL_INTERFACE:include>")

add_library(imaging SHARED imaging.cc)
target_link_libraries(imaging PRIVATE blur)
marchkit_exports(imaging "imaging::*")

add_executable(demo main.cc)
target_link_libraries(demo imaging)

add_test(NAME demo COMMAND demo)
marchkit_portability_test(demo)

install(TARGETS blur imaging demo EXPORT imaging)
install(FILES blur.h imaging.h DESTINATION include)
install(EXPORT imaging NAMESPACE imaging:: FILE imaging-config.cmake DESTINATION lib/cmake/imaging)
