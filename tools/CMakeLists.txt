add_executable(weir-gen weir-gen/main.c common/library.c)
add_executable(weir::gen ALIAS weir-gen)
weir_own_code(weir-gen)
target_link_libraries(weir-gen PRIVATE weir_generator)

# All of weir and weir-sim but their targets. weir_add_tools() links each with a list of those.
weir_add_library(weir_cli common weir_mir weir_spirv Threads::Threads)
weir_add_library(weir_select_main weir weir_cli weir_sim)
weir_add_library(weir_sim_main weir-sim weir_cli weir_sim)
add_library(weir::select_main ALIAS weir_select_main)
add_library(weir::sim_main ALIAS weir_sim_main)

configure_file(weir-llc "${PROJECT_BINARY_DIR}/bin/weir-llc" @ONLY)

if(WEIR_BUILD_PLUGIN)
  find_library(WEIR_LLVM_LIBRARY LLVM-22 HINTS "${WEIR_LLVM_INCLUDE_DIRECTORY}/../lib")
endif()
if(WEIR_BUILD_PLUGIN AND WEIR_LLVM_LIBRARY AND WEIR_BUILD_TARGETS)
  add_executable(weir-import weir-import/main.c weir-import/compare.c weir-import/declare.c weir-import/peer.cpp)
  weir_own_code(weir-import)
  target_include_directories(weir-import SYSTEM PRIVATE "${WEIR_LLVM_INCLUDE_DIRECTORY}")
  target_compile_options(weir-import PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -O0>)
  target_compile_features(weir-import PRIVATE cxx_std_17)
  target_compile_definitions(weir-import PRIVATE NDEBUG)  # The layout of LLVM's classes depends on this.
  target_link_libraries(weir-import PRIVATE weir_generator weir_cli "${WEIR_LLVM_LIBRARY}")
endif()
