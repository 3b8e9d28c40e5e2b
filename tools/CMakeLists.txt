add_executable(weir-gen weir-gen/main.c)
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
