; cpus: gfx1201 gfx1201+wave64
; triple: amdgcn-amd-amdhsa
; What RDNA 4 has, or has in another form.

define amdgpu_kernel void @scalar_loads(ptr addrspace(4) %in, ptr addrspace(1) %out) {
  %odd = getelementptr i8, ptr addrspace(4) %in, i64 3
  %byte = load i8, ptr addrspace(4) %odd
  %far = getelementptr i8, ptr addrspace(4) %in, i64 4000002
  %short = load i16, ptr addrspace(4) %far
  %three = load <3 x i32>, ptr addrspace(4) %in, align 4
  %a = sext i8 %byte to i32
  %b = zext i16 %short to i32
  %with_a = insertelement <3 x i32> zeroinitializer, i32 %a, i32 0
  %with_b = insertelement <3 x i32> %with_a, i32 %b, i32 1
  %r = xor <3 x i32> %with_b, %three
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %place = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %group
  store <3 x i32> %r, ptr addrspace(1) %place
  ret void
}

define i32 @scalar_buffer(<4 x i32> inreg %buffer, i32 inreg %offset, i32 %each) {
  %byte = call i8 @llvm.amdgcn.s.buffer.load.i8(<4 x i32> %buffer, i32 %offset, i32 0)
  %short = call i16 @llvm.amdgcn.s.buffer.load.i16(<4 x i32> %buffer, i32 6, i32 0)
  %own = call i8 @llvm.amdgcn.s.buffer.load.i8(<4 x i32> %buffer, i32 %each, i32 0)
  %both = add i8 %byte, %own
  %a = sext i8 %both to i32
  %b = zext i16 %short to i32
  %r = add i32 %a, %b
  ret i32 %r
}

define i32 @buffer(ptr addrspace(8) inreg %buffer, i32 %offset) {
  %far = add i32 %offset, 100000
  %a = call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %buffer, i32 %far, i32 0, i32 89)
  %b = call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %buffer, i32 %offset, i32 4, i32 0)
  %r = add i32 %a, %b
  ret i32 %r
}

define i32 @subtracts(ptr addrspace(1) %g, ptr addrspace(3) %l, i32 %v) {
  %a = atomicrmw usub_sat ptr addrspace(1) %g, i32 %v syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}
  %b = atomicrmw usub_cond ptr addrspace(3) %l, i32 %v monotonic
  ret i32 %b
}

define double @doubles(double %a, double %b, i64 %bits, i32 %n) {
  %amount = zext i32 %n to i64
  %masked = and i64 %amount, 63
  %shifted = shl i64 %bits, %masked
  %c = bitcast i64 %shifted to double
  %sum = fadd double %a, %c
  %product = fmul double %sum, %b
  %least = call double @llvm.minnum(double %product, double %a)
  %r = call double @llvm.maximum(double %least, double %b)
  ret double %r
}

define i32 @lanes(i32 %old, i32 %a, i32 %lane) {
  %near = call i32 @llvm.amdgcn.permlane16.var(i32 %old, i32 %a, i32 %lane, i1 false, i1 true)
  %far = call i32 @llvm.amdgcn.permlanex16.var(i32 %old, i32 %near, i32 %lane, i1 false, i1 false)
  %r = call i32 @llvm.amdgcn.wave.shuffle(i32 %far, i32 %lane)
  ret i32 %r
}

define amdgpu_kernel void @barriers(ptr addrspace(1) %out, i32 %length) {
  call void @llvm.amdgcn.s.prefetch.data(ptr addrspace(1) %out, i32 %length)
  %is_first = call i1 @llvm.amdgcn.s.barrier.signal.isfirst(i32 -1)
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  %state = call i32 @llvm.amdgcn.s.get.barrier.state(i32 -1)
  %r = select i1 %is_first, i32 %state, i32 5
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define <3 x float> @wide_nodes(i64 %node, float %extent, i8 %mask, <3 x float> %origin, <3 x float> %direction, i32 %offset, <4 x i32> inreg %tree) {
  %all = call { <10 x i32>, <3 x float>, <3 x float> } @llvm.amdgcn.image.bvh8.intersect.ray(i64 %node, float %extent, i8 %mask, <3 x float> %origin, <3 x float> %direction, i32 %offset, <4 x i32> %tree)
  %hits = extractvalue { <10 x i32>, <3 x float>, <3 x float> } %all, 0
  %children = shufflevector <10 x i32> %hits, <10 x i32> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %popped = call { i64, i32 } @llvm.amdgcn.ds.bvh.stack.push8.pop2.rtn(i32 %offset, i32 7, <8 x i32> %children, i32 16)
  %r = extractvalue { <10 x i32>, <3 x float>, <3 x float> } %all, 2
  ret <3 x float> %r
}
