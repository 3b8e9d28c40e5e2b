file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(weir_generator STATIC ${sources})
weir_own_code(weir_generator)
weir_add_grammar(weir_generator "${CMAKE_CURRENT_SOURCE_DIR}" wtd)
target_link_libraries(weir_generator PUBLIC weir_text PRIVATE weir_mir weir_sim ${CMAKE_DL_LIBS})
target_include_directories(weir_generator PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")

add_executable(weir-gen main.c ../runtime/cli/terminal.c)
add_executable(weir::gen ALIAS weir-gen)
weir_own_code(weir-gen)
target_link_libraries(weir-gen PRIVATE weir_generator)

