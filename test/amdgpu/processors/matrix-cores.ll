; cpus: gfx908 gfx90a gfx942
; triple: amdgcn-amd-amdhsa
; MFMA with small and large sums, and in a loop.

define <4 x float> @small(float %a, float inreg %b) {
  %r = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float %b, <4 x float> zeroinitializer, i32 1, i32 2, i32 3)
  ret <4 x float> %r
}

define void @loop(ptr addrspace(1) %p, <4 x half> %a, <4 x half> %b, i32 inreg %n) {
entry:
  %start = load <16 x float>, ptr addrspace(1) %p
  br label %again
again:
  %i = phi i32 [0, %entry], [%next, %again]
  %sum = phi <16 x float> [%start, %entry], [%r, %again]
  %r = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %a, <4 x half> %b, <16 x float> %sum, i32 0, i32 0, i32 0)
  %next = add i32 %i, 1
  %count = and i32 %n, 3
  %more = icmp ult i32 %i, %count
  br i1 %more, label %again, label %done
done:
  %both = fadd <16 x float> %r, %sum
  store <16 x float> %both, ptr addrspace(1) %p
  ret void
}

define void @largest(ptr addrspace(1) %p, i32 %a, i32 %b) {
  %c = load <32 x i32>, ptr addrspace(1) %p
  %r = call <32 x i32> @llvm.amdgcn.mfma.i32.32x32x4i8(i32 %a, i32 %b, <32 x i32> %c, i32 0, i32 0, i32 1)
  store <32 x i32> %r, ptr addrspace(1) %p
  ret void
}

