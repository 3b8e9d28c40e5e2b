cmake_minimum_required(VERSION 3.21)
project(weir VERSION 0.1.0 DESCRIPTION "A generator of instruction selectors" LANGUAGES C)

option(WEIR_WARNINGS_AS_ERRORS "Stop at any compiler warning in weir's own sources" OFF)
option(WEIR_BUILD_TESTS "Register weir's tests" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

find_package(BISON 3.6 REQUIRED)
find_package(FLEX 2.6 REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
find_path(SPIRV_INCLUDE_DIRECTORY spirv/unified1/spirv.h REQUIRED)

include(cmake/Internal.cmake)
include(gen/WeirTargets.cmake)

add_subdirectory(runtime)
add_subdirectory(gen)
add_subdirectory(targets)

if(WEIR_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
