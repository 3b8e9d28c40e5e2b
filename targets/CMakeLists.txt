weir_add_target(amdgpu ROOT amdgpu/amdgpu.wtd)

weir_add_tools(weir TARGETS amdgpu)
