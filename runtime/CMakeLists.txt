# A library of all the C files in a directory.
function(weir_add_library name directory)
  file(GLOB sources CONFIGURE_DEPENDS ${directory}/*.c)
  list(FILTER sources EXCLUDE REGEX "_main\\.c$")
  add_library(${name} STATIC ${sources})
  weir_own_code(${name})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

weir_add_library(weir_core core)
# As one translation unit, so that the small steps of building instructions are inlined into the passes.
set_target_properties(weir_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Operand lists are a few words long, so setting up vector loops and memcpy calls for them only costs time.
target_compile_options(weir_core PRIVATE -fno-tree-vectorize $<$<C_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>)
# More unrolling and inlining than this makes it a third larger and no faster.
target_compile_options(weir_core PRIVATE $<$<CONFIG:Release>:-O2>)
add_library(weir::weir ALIAS weir_core)
set_target_properties(weir_core PROPERTIES OUTPUT_NAME weir)
target_include_directories(weir_core PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")

weir_add_library(weir_text text weir_core)

weir_add_library(weir_mir mir weir_text PkgConfig::YAML)
weir_add_grammar(weir_mir "${CMAKE_CURRENT_SOURCE_DIR}/mir" mir)

weir_add_library(weir_sim sim weir_text m)
weir_add_library(weir_spirv spirv weir_mir)
target_include_directories(weir_spirv SYSTEM PRIVATE "${SPIRV_INCLUDE_DIRECTORY}")
weir_add_library(weir_cli cli weir_mir weir_spirv Threads::Threads)

# The main functions. weir_add_tools() links each with a list of targets.
foreach(tool select sim)
  add_library(weir_${tool}_main STATIC cli/${tool}_main.c)
  add_library(weir::${tool}_main ALIAS weir_${tool}_main)
  weir_own_code(weir_${tool}_main)
  target_link_libraries(weir_${tool}_main PUBLIC weir_cli weir_sim)
endforeach()
