; cpus: gfx1201
; triple: amdgcn-amd-amdhsa
; WMMA with the operand sizes of this processor and wave.

define <8 x float> @singles(<8 x half> %a, <8 x half> %b, <8 x float> %c) {
  %r = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<8 x half> %a, <8 x half> %b, <8 x float> %c)
  %s = fadd <8 x float> %r, %c
  ret <8 x float> %s
}

define <8 x half> @halves(<8 x half> %a, <8 x half> %b, <8 x half> %c) {
  %r = call <8 x half> @llvm.amdgcn.wmma.f16.16x16x16.f16(<8 x half> %a, <8 x half> %b, <8 x half> %c, i1 false)
  ret <8 x half> %r
}

define <8 x i32> @integers(<2 x i32> %a, <2 x i32> %b, i32 %d) {
  %r = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8(i1 true, <2 x i32> %a, i1 false, <2 x i32> %b, <8 x i32> zeroinitializer, i1 false)
  %s = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu4(i1 false, i32 %d, i1 true, i32 %d, <8 x i32> %r, i1 true)
  ret <8 x i32> %s
}

define <8 x i32> @sparse(<2 x i32> %a, <4 x i32> %b, <8 x i32> %c, i16 %index, i32 %long) {
  %r = call <8 x i32> @llvm.amdgcn.swmmac.i32.16x16x32.iu8(i1 true, <2 x i32> %a, i1 false, <4 x i32> %b, <8 x i32> %c, i16 %index, i1 true)
  %s = call <8 x i32> @llvm.amdgcn.swmmac.i32.16x16x64.iu4(i1 false, <2 x i32> %a, i1 true, <4 x i32> %b, <8 x i32> %r, i32 %long, i1 true)
  ret <8 x i32> %s
}

define <8 x float> @transposed(ptr addrspace(1) %p, <8 x float> %c) {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 65536
  %a = call <2 x i32> @llvm.amdgcn.global.load.tr.b64(ptr addrspace(1) %q)
  %b = call <8 x half> @llvm.amdgcn.global.load.tr.b128(ptr addrspace(1) %p)
  %r = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.fp8.bf8(<2 x i32> %a, <2 x i32> %a, <8 x float> %c)
  %s = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<8 x half> %b, <8 x half> %b, <8 x float> %r)
  ret <8 x float> %s
}
