weir_add_target(amdgpu ROOT amdgpu/amdgpu.wtd)
weir_add_target(aarch64 ROOT aarch64/aarch64.wtd)
weir_add_target(spirv ROOT spirv/spirv.wtd INCLUDE_DIRECTORIES "${SPIRV_INCLUDE_DIRECTORY}")
weir_add_target(riscv ROOT riscv/riscv.wtd)

weir_add_tools(weir TARGETS amdgpu aarch64 spirv riscv)

if(WEIR_BUILD_PLUGIN)
  weir_add_llvm_plugin(weir-llvm TARGETS amdgpu aarch64 riscv)
  set_target_properties(weir-llvm PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
endif()
