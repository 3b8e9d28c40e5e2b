; cpus: gfx1030
; triple: amdgcn-amd-amdpal
; Dot products, with and without clamping.

define amdgpu_ps void @halves(<2 x half> %a, <2 x half> %b, float %c, ptr addrspace(1) %out) {
  %result = call float @llvm.amdgcn.fdot2(<2 x half> %a, <2 x half> %b, float %c, i1 false)
  store float %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @signed_2(<2 x i16> %a, <2 x i16> %b, i32 %c, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.sdot2(<2 x i16> %a, <2 x i16> %b, i32 %c, i1 true)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @unsigned_2(<2 x i16> %a, <2 x i16> %b, i32 %c, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.udot2(<2 x i16> %a, <2 x i16> %b, i32 %c, i1 false)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @signed_4(i32 %a, i32 %b, i32 %c, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.sdot4(i32 %a, i32 %b, i32 %c, i1 false)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @unsigned_4(i32 %a, i32 %b, i32 %c, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.udot4(i32 %a, i32 %b, i32 %c, i1 true)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @signed_8(i32 %a, i32 %b, i32 %c, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.sdot8(i32 %a, i32 %b, i32 %c, i1 true)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @unsigned_8(i32 inreg %a, i32 inreg %b, i32 inreg %c, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.udot8(i32 %a, i32 %b, i32 %c, i1 false)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @legacy_fma(float %a, float %b, float %c, ptr addrspace(1) %out) {
  %result = call float @llvm.amdgcn.fma.legacy(float %a, float %b, float %c)
  store float %result, ptr addrspace(1) %out
  ret void
}
