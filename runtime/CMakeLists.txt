# The passes and the public interface. The passes are one translation unit, so that the small steps of building
# instructions are inlined into them.
function(weir_add_runtime name kind)
  file(GLOB passes CONFIGURE_DEPENDS support/*.c ir/*.c engine/*.c legalize/*.c banks/*.c select/*.c)
  file(GLOB interface CONFIGURE_DEPENDS api/*.c)
  add_library(${name} ${kind} ${passes} ${interface})
  weir_own_code(${name})
  set_source_files_properties(${interface} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 OUTPUT_NAME weir
                        C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  # Operand lists are a few words long, so setting up vector loops and memcpy calls for them only costs time.
  target_compile_options(${name} PRIVATE "$<IF:$<C_COMPILER_ID:GNU>,-fno-tree-loop-vectorize;-fno-tree-loop-distribute-patterns,-fno-tree-vectorize>")
  # More unrolling and inlining than this makes it a third larger and no faster.
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O2>)
  # Padding between the many short branches would make up a tenth of it.
  target_compile_options(${name} PRIVATE $<$<C_COMPILER_ID:GNU>:-falign-jumps=1 -falign-functions=8>)
  set_source_files_properties(api/context.c api/target.c api/pipeline.c PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                            "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endfunction()

# The programs use more than the public interface, so they always link the static library.
weir_add_runtime(weir_core STATIC)
add_library(weir_weir INTERFACE)
if(BUILD_SHARED_LIBS)
  weir_add_runtime(weir_shared SHARED)
  set_target_properties(weir_shared PROPERTIES VERSION ${PROJECT_VERSION}
                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_link_libraries(weir_weir INTERFACE weir_shared)
else()
  target_link_libraries(weir_weir INTERFACE weir_core)
endif()
set_target_properties(weir_weir PROPERTIES WEIR_DATA_DIRECTORY "${PROJECT_BINARY_DIR}/share/weir")
add_library(weir::weir ALIAS weir_weir)
