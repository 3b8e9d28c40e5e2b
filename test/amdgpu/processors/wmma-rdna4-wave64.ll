; cpus: gfx1201+wave64
; triple: amdgcn-amd-amdhsa
; WMMA with the operand sizes of this processor and wave.

define <4 x float> @singles(<4 x half> %a, <4 x half> %b, <4 x float> %c) {
  %r = call <4 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<4 x half> %a, <4 x half> %b, <4 x float> %c)
  %s = fadd <4 x float> %r, %c
  ret <4 x float> %s
}

define <4 x half> @halves(<4 x half> %a, <4 x half> %b, <4 x half> %c) {
  %r = call <4 x half> @llvm.amdgcn.wmma.f16.16x16x16.f16(<4 x half> %a, <4 x half> %b, <4 x half> %c, i1 false)
  ret <4 x half> %r
}

define <4 x i32> @integers(i32 %a, i32 %b, i32 %d) {
  %r = call <4 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8(i1 true, i32 %a, i1 false, i32 %b, <4 x i32> zeroinitializer, i1 false)
  %s = call <4 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu4(i1 false, i32 %d, i1 true, i32 %d, <4 x i32> %r, i1 true)
  ret <4 x i32> %s
}

define <4 x i32> @sparse(i32 %a, <2 x i32> %b, <4 x i32> %c, i8 %index, i16 %long) {
  %r = call <4 x i32> @llvm.amdgcn.swmmac.i32.16x16x32.iu4(i1 true, i32 %a, i1 false, i32 %a, <4 x i32> %c, i16 %long, i1 true)
  %s = call <4 x i32> @llvm.amdgcn.swmmac.i32.16x16x64.iu4(i1 false, i32 %a, i1 true, <2 x i32> %b, <4 x i32> %r, i16 %long, i1 true)
  ret <4 x i32> %s
}
