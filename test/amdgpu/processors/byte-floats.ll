; cpus: gfx942 gfx1201
; triple: amdgcn-amd-amdhsa
; Each part of a word, to and from floats of 8 bits.

define <4 x float> @bytes(i32 %a, i32 inreg %b) {
  %x = call float @llvm.amdgcn.cvt.f32.fp8(i32 %a, i32 0)
  %y = call float @llvm.amdgcn.cvt.f32.bf8(i32 %b, i32 1)
  %z = call float @llvm.amdgcn.cvt.f32.fp8(i32 %a, i32 2)
  %w = call float @llvm.amdgcn.cvt.f32.bf8(i32 %a, i32 3)
  %1 = insertelement <4 x float> poison, float %x, i32 0
  %2 = insertelement <4 x float> %1, float %y, i32 1
  %3 = insertelement <4 x float> %2, float %z, i32 2
  %4 = insertelement <4 x float> %3, float %w, i32 3
  ret <4 x float> %4
}

define <4 x float> @halves(i32 %a) {
  %low = call <2 x float> @llvm.amdgcn.cvt.pk.f32.fp8(i32 %a, i1 false)
  %high = call <2 x float> @llvm.amdgcn.cvt.pk.f32.bf8(i32 %a, i1 true)
  %r = shufflevector <2 x float> %low, <2 x float> %high, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ret <4 x float> %r
}

define i32 @nearest(float %a, float %b, i32 %old) {
  %low = call i32 @llvm.amdgcn.cvt.pk.fp8.f32(float %a, float %b, i32 %old, i1 false)
  %high = call i32 @llvm.amdgcn.cvt.pk.bf8.f32(float %b, float 2.0, i32 %low, i1 true)
  ret i32 %high
}

define i32 @random(float %a, i32 %seed, i32 %old) {
  %x = call i32 @llvm.amdgcn.cvt.sr.fp8.f32(float %a, i32 %seed, i32 %old, i32 1)
  %y = call i32 @llvm.amdgcn.cvt.sr.bf8.f32(float %a, i32 %seed, i32 %x, i32 2)
  %z = call i32 @llvm.amdgcn.cvt.sr.bf8.f32(float %a, i32 %y, i32 %y, i32 3)
  ret i32 %z
}
