# The functions with which a project builds targets and the programs that hold them.

set(WEIR_GEN_EXECUTABLE "" CACHE FILEPATH "A weir-gen for the machine that builds, when building for another")

function(_weir_generator result)
  if(WEIR_GEN_EXECUTABLE)
    set(${result} "${WEIR_GEN_EXECUTABLE}" PARENT_SCOPE)
  elseif(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(FATAL_ERROR "A cross build needs a weir-gen that runs here: set WEIR_GEN_EXECUTABLE.")
  else()
    set(${result} weir::gen PARENT_SCOPE)
  endif()
endfunction()

# From ARG_ROOT and ARG_INCLUDE_DIRECTORIES, sets `root` to the description and `flags` to those that find its includes.
macro(_weir_find_description name)
  if(NOT ARG_ROOT)
    set(ARG_ROOT "${name}.wtd")
  endif()
  get_filename_component(root "${ARG_ROOT}" ABSOLUTE)
  get_target_property(library weir::weir WEIR_DATA_DIRECTORY)
  set(flags "")
  foreach(directory IN LISTS ARG_INCLUDE_DIRECTORIES library)
    get_filename_component(directory "${directory}" ABSOLUTE)
    list(APPEND flags -I "${directory}")
  endforeach()
endmacro()

# The path of weir-gen, for a test.
function(_weir_generator_file result)
  _weir_generator(generator)
  if(TARGET "${generator}")
    set(generator "$<TARGET_FILE:${generator}>")
  endif()
  set(${result} "${generator}" PARENT_SCOPE)
endfunction()

# weir_add_target(<name> [ROOT <file.wtd>] [INCLUDE_DIRECTORIES <dir>...] [UNCHECKED])
#
# Compiles a description, by default <name>.wtd, into the library weir_target_<name>. <name> is the name in its `target`
# declaration. The tables are made again when the generator or any file that it read changes, and only then.
# The build fails if `weir-gen --check` does, unless UNCHECKED is given for a description that is still being written.
function(weir_add_target name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "UNCHECKED" "ROOT" "INCLUDE_DIRECTORIES")
  _weir_find_description(${name})
  _weir_generator(generator)
  if(NOT ARG_UNCHECKED)
    list(APPEND flags --check)
  endif()
  set(tables  "${CMAKE_CURRENT_BINARY_DIR}/${name}.c")
  add_custom_command(
    OUTPUT "${tables}"
    COMMAND "${generator}" ${flags} "${root}" -o "${tables}" -d "${tables}.d"
    DEPENDS "${generator}" "${root}"
    DEPFILE "${tables}.d"
    COMMENT "Generating the tables of ${name}"
    VERBATIM)
  add_library(weir_target_${name} STATIC "${tables}")
  target_compile_options(weir_target_${name} PRIVATE -fdata-sections)
  set_target_properties(weir_target_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(weir_target_${name} PUBLIC weir::weir)
endfunction()

# weir_add_tools(<name> TARGETS <target>...)
#
# Builds the selector <name> and the simulator <name>-sim for these targets.
function(weir_add_tools name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "TARGETS")
  if(DEFINED WEIR_YAML_FOUND AND NOT WEIR_YAML_FOUND)
    message(FATAL_ERROR "weir_add_tools needs libyaml and pkg-config; on Debian they are libyaml-dev and pkg-config.")
  endif()
  _weir_add_tool(${name} weir::select_main WeirTarget target "${ARG_TARGETS}")
  _weir_add_tool(${name}-sim weir::sim_main WeirMeanings meanings "${ARG_TARGETS}")
endfunction()

# Writes a source file with the list of the targets, and returns its path in `source`.
function(_weir_list_targets program type prefix targets)
  set(declarations "")
  set(addresses "")
  foreach(target IN LISTS targets)
    string(APPEND declarations "extern const ${type} weir_${prefix}_${target};\n")
    string(APPEND addresses "&weir_${prefix}_${target}, ")
  endforeach()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${program}_targets.c")
  file(CONFIGURE OUTPUT "${source}" CONTENT
    "#include \"weir/tables.h\"\n${declarations}const ${type} *const weir_linked_${prefix}_list[] = {${addresses}0};\n")
  set(source "${source}" PARENT_SCOPE)
endfunction()

function(_weir_add_tool program main type prefix targets)
  _weir_list_targets(${program} ${type} ${prefix} "${targets}")
  add_executable(${program} "${source}")
  list(TRANSFORM targets PREPEND weir_target_)
  target_link_libraries(${program} PRIVATE ${main} ${targets})
  target_link_options(${program} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--gc-sections,--as-needed>)
endfunction()

# weir_add_llvm_plugin(<name> TARGETS <target>...)
#
# Builds <name>.so, with which clang and llc select for these targets.
function(weir_add_llvm_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "TARGETS")
  if(NOT TARGET weir::plugin)
    message(FATAL_ERROR "weir_add_llvm_plugin needs a weir that was built with LLVM 22's headers and a C++ compiler; "
                        "on Debian they are llvm-22-dev and g++.")
  endif()
  _weir_list_targets(${name} WeirTarget target "${ARG_TARGETS}")
  add_library(${name} MODULE "${source}")
  list(TRANSFORM ARG_TARGETS PREPEND weir_target_)
  target_link_libraries(${name} PRIVATE weir::plugin ${ARG_TARGETS})
  target_link_options(${name} PRIVATE LINKER:--undefined=llvmGetPassPluginInfo,--gc-sections,-Bsymbolic)
  set_target_properties(${name} PROPERTIES PREFIX "")
endfunction()

# weir_add_tests(<name> DIRECTORY <dir>)
#
# Registers each .mir, .wtd and .test file under the directory with ctest, but for those in folders called `inputs`.
# <name> is that of weir_add_tools, and labels the tests. run-test.sh says how a file is run.
function(weir_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "DIRECTORY" "")
  get_filename_component(directory "${ARG_DIRECTORY}" ABSOLUTE)
  get_target_property(data weir::weir WEIR_DATA_DIRECTORY)
  _weir_generator_file(generator)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${directory}" "${directory}/*.mir" "${directory}/*.wtd"
       "${directory}/*.test")
  list(FILTER files EXCLUDE REGEX "(^|/)inputs/")
  foreach(file IN LISTS files)
    add_test(NAME "${name}/${file}" COMMAND bash "${data}/run-test.sh" "${directory}/${file}" "$<TARGET_FILE:${name}>"
                                            "$<TARGET_FILE:${name}-sim>" "${generator}")
    set_tests_properties("${name}/${file}" PROPERTIES LABELS ${name})
  endforeach()
endfunction()

# weir_add_proofs(<name> [ROOT <file.wtd>] [INCLUDE_DIRECTORIES <dir>...] [FILES <file.wtd>...])
#
# Registers a test that runs `weir-gen --prove` on the rules of each of the files. Without FILES, one test has all rules.
# Each leaves what it has printed in <name>-proofs/ in the build folder.
function(weir_add_proofs name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "ROOT" "INCLUDE_DIRECTORIES;FILES")
  _weir_find_description(${name})
  _weir_generator_file(generator)
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}-proofs")
  if(NOT ARG_FILES)
    set(ARG_FILES all)
  endif()
  foreach(file IN LISTS ARG_FILES)
    string(MAKE_C_IDENTIFIER "${file}" output)
    set(only "--only=${file}" --threads=1)
    if(file STREQUAL all)
      set(only "")
    endif()
    add_test(NAME "${name}/proofs/${file}"
             COMMAND bash -o pipefail -c [["${@:2}" | tee "$1"]] prove "${name}-proofs/${output}" "${generator}" ${flags}
                     --prove ${only} "${root}")
    set_tests_properties("${name}/proofs/${file}" PROPERTIES LABELS "${name};proofs" TIMEOUT 0)
  endforeach()
endfunction()

# weir_add_machine_tests(<name> TRIPLE <triple> [CPU <cpu>] [FEATURES <+a,+b>] [ROOT <file.wtd>]
#                        [INCLUDE_DIRECTORIES <dir>...] [TOOLS <program>] [HINTS <file.json>] [RANDOM_FUNCTIONS <count>])
#
# For a target that llc knows. Registers a test that runs each instruction under qemu and compares it with its meaning,
# and one that selects random functions and checks them. TOOLS is the name given to weir_add_tools, by default <name>.
function(weir_add_machine_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "TRIPLE;CPU;FEATURES;ROOT;TOOLS;HINTS;RANDOM_FUNCTIONS" "INCLUDE_DIRECTORIES")
  find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
  get_target_property(data weir::weir WEIR_DATA_DIRECTORY)
  _weir_find_description(${name})
  _weir_generator_file(generator)
  if(NOT ARG_TOOLS)
    set(ARG_TOOLS ${name})
  endif()
  if(NOT ARG_RANDOM_FUNCTIONS)
    set(ARG_RANDOM_FUNCTIONS 100)
  endif()
  if(ARG_HINTS)
    get_filename_component(hints "${ARG_HINTS}" ABSOLUTE)
    list(APPEND flags --hints "${hints}")
  endif()
  set(common "--triple=${ARG_TRIPLE}" "--cpu=${ARG_CPU}" "--features=${ARG_FEATURES}"
             "--selector=$<TARGET_FILE:${ARG_TOOLS}>" "--simulator=$<TARGET_FILE:${ARG_TOOLS}-sim>")
  add_test(NAME ${name}/meanings COMMAND "${Python3_EXECUTABLE}" -B "${data}/testing/meanings.py" ${common} ${flags}
                                         "--generator=${generator}" "${root}")
  add_test(NAME ${name}/random COMMAND "${Python3_EXECUTABLE}" -B "${data}/testing/fuzz.py" ${common}
                                       --count ${ARG_RANDOM_FUNCTIONS} --keep failures)
  set_tests_properties(${name}/meanings ${name}/random PROPERTIES LABELS ${name} SKIP_RETURN_CODE 77)
endfunction()
