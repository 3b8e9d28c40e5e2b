; cpus: gfx1030 gfx1030+wave64 gfx1101
; triple: amdgcn-amd-amdpal
; Permutes within and between rows of 16 lanes.

define amdgpu_ps void @within(i32 %old, i32 %a, i32 inreg %low, i32 inreg %high, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.permlane16(i32 %old, i32 %a, i32 %low, i32 %high, i1 false, i1 true)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @across(i64 %old, i64 %a, i32 %low, ptr addrspace(1) %out) {
  %result = call i64 @llvm.amdgcn.permlanex16(i64 %old, i64 %a, i32 %low, i32 -1, i1 true, i1 false)
  store i64 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @share(i32 %old, i32 %a, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.update.dpp(i32 %old, i32 %a, i32 339, i32 15, i32 15, i1 false)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @exchange(i32 %old, i32 %a, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.update.dpp(i32 %old, i32 %a, i32 357, i32 15, i32 15, i1 true)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @eight(i32 %a, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.mov.dpp8(i32 %a, i32 342391)
  store i32 %result, ptr addrspace(1) %out
  ret void
}
