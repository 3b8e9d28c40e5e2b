; cpus: gfx1101 gfx1151
; triple: amdgcn-amd-amdhsa
; WMMA with the operand sizes of this processor and wave.

define <8 x float> @singles(<16 x half> %a, <16 x half> %b, <8 x float> %c) {
  %r = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<16 x half> %a, <16 x half> %b, <8 x float> %c)
  %s = fadd <8 x float> %r, %c
  ret <8 x float> %s
}

define <16 x half> @halves(<16 x half> %a, <16 x half> %b, <16 x half> %c) {
  %r = call <16 x half> @llvm.amdgcn.wmma.f16.16x16x16.f16.tied(<16 x half> %a, <16 x half> %b, <16 x half> %c, i1 true)
  ret <16 x half> %r
}

define <8 x i32> @integers(<4 x i32> %a, <4 x i32> %b, <2 x i32> %d) {
  %r = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8(i1 true, <4 x i32> %a, i1 false, <4 x i32> %b, <8 x i32> zeroinitializer, i1 false)
  %s = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu4(i1 false, <2 x i32> %d, i1 true, <2 x i32> %d, <8 x i32> %r, i1 true)
  ret <8 x i32> %s
}
