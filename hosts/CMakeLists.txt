weir_add_library(weir_llvm_host llvm weir_text)

weir_add_library(weir_print print weir_text)
add_library(weir::print ALIAS weir_print)
set_target_properties(weir_text weir_llvm_host weir_print PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

weir_add_library(weir_mir mir weir_llvm_host weir_print PkgConfig::WEIR_YAML)
weir_add_grammar(weir_mir "${CMAKE_CURRENT_SOURCE_DIR}/mir" mir)

weir_add_library(weir_spirv spirv weir_mir)
target_include_directories(weir_spirv SYSTEM PRIVATE "${SPIRV_INCLUDE_DIRECTORY}")

if(WEIR_BUILD_PLUGIN)
  add_subdirectory(plugin)
endif()
