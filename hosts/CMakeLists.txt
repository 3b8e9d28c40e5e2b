weir_add_library(weir_llvm_host llvm weir_text)

weir_add_library(weir_mir mir weir_llvm_host PkgConfig::WEIR_YAML)
weir_add_grammar(weir_mir "${CMAKE_CURRENT_SOURCE_DIR}/mir" mir)

weir_add_library(weir_spirv spirv weir_mir)
target_include_directories(weir_spirv SYSTEM PRIVATE "${SPIRV_INCLUDE_DIRECTORY}")
