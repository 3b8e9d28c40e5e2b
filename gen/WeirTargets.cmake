# The functions with which a project builds targets and the programs that hold them.

# weir_add_target(<name> [ROOT <file.wtd>] [INCLUDE_DIRECTORIES <dir>...] [UNCHECKED])
#
# Compiles a description, by default <name>.wtd, into the library weir_target_<name>. <name> is the name in its `target`
# declaration. The tables are made again when the generator or any file that it read changes, and only then.
# The build fails if `weir-gen --check` does, unless UNCHECKED is given for a description that is still being written.
function(weir_add_target name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "UNCHECKED" "ROOT" "INCLUDE_DIRECTORIES")
  if(NOT ARG_ROOT)
    set(ARG_ROOT "${name}.wtd")
  endif()
  get_filename_component(root "${ARG_ROOT}" ABSOLUTE)
  get_target_property(library weir::gen WEIR_LIBRARY_DIRECTORY)
  set(flags "")
  foreach(directory IN LISTS ARG_INCLUDE_DIRECTORIES library)
    get_filename_component(directory "${directory}" ABSOLUTE)
    list(APPEND flags -I "${directory}")
  endforeach()
  if(NOT ARG_UNCHECKED)
    list(APPEND flags --check)
  endif()
  set(tables  "${CMAKE_CURRENT_BINARY_DIR}/${name}.c")
  add_custom_command(
    OUTPUT "${tables}"
    COMMAND weir::gen ${flags} "${root}" -o "${tables}" -d "${tables}.d"
    DEPENDS weir::gen "${root}"
    DEPFILE "${tables}.d"
    COMMENT "Generating the tables of ${name}"
    VERBATIM)
  add_library(weir_target_${name} STATIC "${tables}")
  target_compile_options(weir_target_${name} PRIVATE -fdata-sections)
  target_link_libraries(weir_target_${name} PUBLIC weir::weir)
endfunction()

# weir_add_tools(<name> TARGETS <target>...)
#
# Builds the selector <name> and the simulator <name>-sim for these targets.
function(weir_add_tools name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "TARGETS")
  _weir_add_tool(${name} weir::select_main WeirTarget target "${ARG_TARGETS}")
  _weir_add_tool(${name}-sim weir::sim_main WeirMeanings meanings "${ARG_TARGETS}")
endfunction()

function(_weir_add_tool program main type prefix targets)
  set(declarations "")
  set(addresses "")
  foreach(target IN LISTS targets)
    string(APPEND declarations "extern const ${type} weir_${prefix}_${target};\n")
    string(APPEND addresses "&weir_${prefix}_${target}, ")
  endforeach()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${program}_targets.c")
  file(CONFIGURE OUTPUT "${source}" CONTENT
    "#include \"weir/tables.h\"\n${declarations}const ${type} *const weir_linked_${prefix}_list[] = {${addresses}0};\n")
  add_executable(${program} "${source}")
  list(TRANSFORM targets PREPEND weir_target_)
  target_link_libraries(${program} PRIVATE ${main} ${targets})
  target_link_options(${program} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--gc-sections>)
endfunction()
