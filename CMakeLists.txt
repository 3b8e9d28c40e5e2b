cmake_minimum_required(VERSION 3.21)
project(weir VERSION 0.1.0 DESCRIPTION "A generator of instruction selectors" LANGUAGES C)

option(WEIR_WARNINGS_AS_ERRORS "Stop at any compiler warning in weir's own sources" OFF)
option(WEIR_BUILD_TARGETS "Build the shipped targets, and the programs that hold them" ${PROJECT_IS_TOP_LEVEL})
option(WEIR_INSTALL "Add the rules that install and pack weir" ${PROJECT_IS_TOP_LEVEL})
option(WEIR_BUILD_TESTS "Register weir's tests" ${PROJECT_IS_TOP_LEVEL})

set(WEIR_SANITIZERS "" CACHE STRING "What to give -fsanitize=; with fuzzer-no-link among them the fuzzers are built")

if(WEIR_SANITIZERS)
  add_compile_options(-fsanitize=${WEIR_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${WEIR_SANITIZERS})
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

find_package(BISON 3.6 REQUIRED)
find_package(FLEX 2.6 REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(WEIR_YAML REQUIRED IMPORTED_TARGET yaml-0.1)
find_path(SPIRV_INCLUDE_DIRECTORY spirv/unified1/spirv.h REQUIRED)

include(GNUInstallDirs)
include(cmake/Internal.cmake)
include(cmake/WeirFunctions.cmake)

# The build tree is laid out as an installed one is, so that the programs find their files in the same way.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/weir" "${PROJECT_BINARY_DIR}/bin")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/targets/generic" "${PROJECT_BINARY_DIR}/share/weir/generic" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/tools/run-test.sh" "${PROJECT_BINARY_DIR}/share/weir/run-test.sh" SYMBOLIC)
configure_file(tools/weir-llc "${PROJECT_BINARY_DIR}/bin/weir-llc" @ONLY)

add_subdirectory(runtime)
add_subdirectory(gen)
if(WEIR_BUILD_TARGETS)
  add_subdirectory(targets)
endif()
if(WEIR_INSTALL)
  include(cmake/Install.cmake)
endif()
if(WEIR_BUILD_TESTS AND WEIR_BUILD_TARGETS)
  enable_testing()
  add_subdirectory(test)
endif()
