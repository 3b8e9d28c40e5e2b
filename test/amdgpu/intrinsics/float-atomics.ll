; cpus: gfx1030 gfx1101
; triple: amdgcn-amd-amdpal
; Float minimum and maximum in buffers.

define amdgpu_ps void @least(float %data, <4 x i32> inreg %buffer, i32 %offset, ptr addrspace(1) %out) {
  %result = call float @llvm.amdgcn.raw.buffer.atomic.fmin(float %data, <4 x i32> %buffer, i32 %offset, i32 0, i32 0)
  store float %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @most(float %data, ptr addrspace(8) inreg %buffer, i32 %index, ptr addrspace(1) %out) {
  %result = call float @llvm.amdgcn.struct.ptr.buffer.atomic.fmax(float %data, ptr addrspace(8) %buffer, i32 %index, i32 0, i32 0, i32 0)
  store float %result, ptr addrspace(1) %out
  ret void
}
