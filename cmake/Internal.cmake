# Helpers for weir's own build.

# Gives one of weir's own targets the private headers, the POSIX interfaces and the warnings.
function(weir_own_code target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_definitions(${target} PRIVATE _XOPEN_SOURCE=700 WEIR_VERSION="${PROJECT_VERSION}")
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                           "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
                                           $<$<BOOL:${WEIR_WARNINGS_AS_ERRORS}>:-Werror>)
  # clang gives this warning even where a header's declaration makes the definition an external one, which C11 allows.
  target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:Clang>:-Wno-static-in-inline>)
endfunction()

# A library of all the C files under a directory. The rest of the arguments are the libraries that it needs.
function(weir_add_library name directory)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${directory}/*.c)
  add_library(${name} STATIC ${sources})
  weir_own_code(${name})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

# Adds the lexer.l and parser.y of a directory to a target. The parser's header is <prefix>_parser.h.
function(weir_add_grammar target directory prefix)
  set(parser "${CMAKE_CURRENT_BINARY_DIR}/${prefix}_parser")
  set(lexer "${CMAKE_CURRENT_BINARY_DIR}/${prefix}_lexer")
  bison_target(${prefix}_parser "${directory}/parser.y" "${parser}.c" DEFINES_FILE "${parser}.h" COMPILE_FLAGS -Wall)
  flex_target(${prefix}_lexer "${directory}/lexer.l" "${lexer}.c")
  add_flex_bison_dependency(${prefix}_lexer ${prefix}_parser)
  target_sources(${target} PRIVATE "${parser}.c" "${lexer}.c")
  target_include_directories(${target} PRIVATE "${directory}" "${CMAKE_CURRENT_BINARY_DIR}")
  # The skeletons of flex and bison do not meet these warnings.
  set_property(SOURCE "${parser}.c" "${lexer}.c" PROPERTY COMPILE_OPTIONS -Wno-conversion -Wno-sign-conversion
               -Wno-missing-prototypes -Wno-unused-parameter -Wno-unused-function -Wno-implicit-fallthrough
               -Wno-unused-but-set-variable)
endfunction()
