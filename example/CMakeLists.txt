# A selector for a made-up machine, as a project of its own. weir's docs/tutorial.md builds it step by step.
#
#   cmake -B build && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.21)
project(rill C)

set(WEIR_URL "" CACHE STRING "A git repository from which to build weir; if empty, an installed weir is used")
set(WEIR_TAG main CACHE STRING "The commit, tag or branch of that repository")

if(WEIR_URL)
  include(FetchContent)
  FetchContent_Declare(weir GIT_REPOSITORY "${WEIR_URL}" GIT_TAG "${WEIR_TAG}")
  FetchContent_MakeAvailable(weir)
else()
  find_package(weir REQUIRED)
endif()

enable_testing()
weir_add_target(rill)                  # checks rill.wtd, and compiles it to the library weir_target_rill
weir_add_tools(rill TARGETS rill)      # the programs rill and rill-sim
weir_add_tests(rill DIRECTORY tests)   # a test for each file

add_executable(compiler compiler.c)
target_link_libraries(compiler PRIVATE weir_target_rill)
add_test(NAME compiler COMMAND compiler)
set_tests_properties(compiler PROPERTIES PASS_REGULAR_EXPRESSION "V_FIRST.*SAMPLE.*REPEAT.*V_SELECT.*RETURN")
