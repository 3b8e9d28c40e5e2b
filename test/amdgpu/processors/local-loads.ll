; cpus: gfx906 gfx942 gfx1030
; triple: amdgcn-amd-amdpal
; Loads straight into local memory.

define amdgpu_gfx void @global(ptr addrspace(1) %p, ptr addrspace(1) inreg %base, i32 %index, ptr addrspace(3) inreg %l) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %p, ptr addrspace(3) %l, i32 4, i32 16, i32 1)
  %wide = zext i32 %index to i64
  %q = getelementptr i8, ptr addrspace(1) %base, i64 %wide
  call void @llvm.amdgcn.load.to.lds(ptr addrspace(1) %q, ptr addrspace(3) %l, i32 1, i32 512, i32 0)
  ret void
}

define amdgpu_gfx void @buffer(ptr addrspace(8) inreg %b, ptr addrspace(3) inreg %l, i32 %index, i32 %offset, i32 inreg %wave) {
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %b, ptr addrspace(3) %l, i32 4, i32 0, i32 %wave, i32 0, i32 0)
  call void @llvm.amdgcn.struct.ptr.buffer.load.lds(ptr addrspace(8) %b, ptr addrspace(3) %l, i32 2, i32 %index, i32 %offset, i32 4, i32 512, i32 2)
  ret void
}
