; cpus: gfx803 gfx900 gfx1030 gfx1030+wave64 gfx1101
; triple: amdgcn-amd-amdpal
; Typed, formatted and plain buffer accesses, with descriptors as vectors and as pointers.

define amdgpu_ps void @typed(<4 x i32> inreg %buffer, i32 %offset, ptr addrspace(1) %out) {
  %result = call <3 x float> @llvm.amdgcn.raw.tbuffer.load(<4 x i32> %buffer, i32 %offset, i32 0, i32 78, i32 0)
  store <3 x float> %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @typed_halves(<4 x i32> inreg %buffer, i32 %index, i32 %offset, i32 inreg %base, ptr addrspace(1) %out) {
  %result = call <3 x half> @llvm.amdgcn.struct.tbuffer.load(<4 x i32> %buffer, i32 %index, i32 %offset, i32 %base, i32 22, i32 1)
  store <3 x half> %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @typed_store(<2 x i32> %data, ptr addrspace(8) inreg %buffer, i32 %index) {
  call void @llvm.amdgcn.struct.ptr.tbuffer.store(<2 x i32> %data, ptr addrspace(8) %buffer, i32 %index, i32 16, i32 0, i32 44, i32 0)
  ret void
}

define amdgpu_ps void @typed_store_half(half %data, ptr addrspace(8) inreg %buffer) {
  call void @llvm.amdgcn.raw.ptr.tbuffer.store(half %data, ptr addrspace(8) %buffer, i32 8, i32 0, i32 22, i32 0)
  ret void
}

define amdgpu_ps void @formatted(ptr addrspace(8) inreg %buffer, i32 %index, ptr addrspace(1) %out) {
  %result = call <4 x half> @llvm.amdgcn.struct.ptr.buffer.load.format(ptr addrspace(8) %buffer, i32 %index, i32 0, i32 0, i32 0)
  store <4 x half> %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @formatted_store(<3 x half> %data, <4 x i32> inreg %buffer, i32 %offset) {
  call void @llvm.amdgcn.raw.buffer.store.format(<3 x half> %data, <4 x i32> %buffer, i32 %offset, i32 0, i32 0)
  ret void
}

define amdgpu_ps void @byte(<4 x i32> inreg %buffer, ptr addrspace(1) %out) {
  %result = call i8 @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 5000, i32 0, i32 0)
  store i8 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @three_halves(ptr addrspace(8) inreg %buffer, i32 %offset, ptr addrspace(1) %out) {
  %result = call <3 x half> @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 2)
  store <3 x half> %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @store_three_halves(<3 x i16> %data, ptr addrspace(8) inreg %buffer, i32 %offset) {
  call void @llvm.amdgcn.raw.ptr.buffer.store(<3 x i16> %data, ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  ret void
}

define amdgpu_ps void @pointers(<4 x i32> inreg %buffer, i32 %index, i32 %offset, ptr addrspace(1) %out) {
  %result = call <2 x ptr addrspace(1)> @llvm.amdgcn.struct.buffer.load(<4 x i32> %buffer, i32 %index, i32 %offset, i32 0, i32 0)
  store <2 x ptr addrspace(1)> %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @store_short(i16 %data, <4 x i32> inreg %buffer, i32 %index, i32 %offset) {
  call void @llvm.amdgcn.struct.buffer.store(i16 %data, <4 x i32> %buffer, i32 %index, i32 %offset, i32 0, i32 0)
  ret void
}

define amdgpu_ps void @add_long(i64 %data, <4 x i32> inreg %buffer, i32 %index, ptr addrspace(1) %out) {
  %result = call i64 @llvm.amdgcn.struct.buffer.atomic.add(i64 %data, <4 x i32> %buffer, i32 %index, i32 4, i32 0, i32 0)
  store i64 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @exchange(i64 %data, i64 %expected, ptr addrspace(8) inreg %buffer, i32 %offset, ptr addrspace(1) %out) {
  %result = call i64 @llvm.amdgcn.raw.ptr.buffer.atomic.cmpswap(i64 %data, i64 %expected, ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  store i64 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @swap_float(float %data, <4 x i32> inreg %buffer, i32 %offset, ptr addrspace(1) %out) {
  %result = call float @llvm.amdgcn.raw.buffer.atomic.swap(float %data, <4 x i32> %buffer, i32 %offset, i32 0, i32 2)
  store float %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @atomic_load(<4 x i32> inreg %buffer, i32 %offset, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.raw.atomic.buffer.load(<4 x i32> %buffer, i32 %offset, i32 0, i32 1)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @describe(ptr addrspace(1) %base, i16 %stride, i64 %size, i32 %flags, ptr addrspace(1) %out) {
  %result = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %base, i16 %stride, i64 %size, i32 %flags)
  store ptr addrspace(8) %result, ptr addrspace(1) %out
  ret void
}
