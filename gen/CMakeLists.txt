weir_add_library(weir_generator . weir_text)
weir_add_grammar(weir_generator "${CMAKE_CURRENT_SOURCE_DIR}/syntax" wtd)
target_link_libraries(weir_generator PRIVATE weir_mir weir_sim Threads::Threads ${CMAKE_DL_LIBS})
