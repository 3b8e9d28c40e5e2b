; cpus: gfx1013 gfx1030 gfx1101 gfx1201
; triple: amdgcn-amd-amdpal
; Each generation packs a ray in its own way.

; loops: 0
define amdgpu_gfx <4 x i32> @singles(i32 %node, float %extent, <3 x float> %origin, <3 x float> %direction, <3 x float> %inverse, <4 x i32> inreg %tree) {
  %r = call <4 x i32> @llvm.amdgcn.image.bvh.intersect.ray(i32 %node, float %extent, <3 x float> %origin, <3 x float> %direction, <3 x float> %inverse, <4 x i32> %tree)
  ret <4 x i32> %r
}

; loops: 1
define amdgpu_gfx <4 x i32> @halves(i64 %node, float %extent, <3 x float> %origin, <3 x half> %direction, <3 x half> %inverse, <4 x i32> %tree) {
  %r = call <4 x i32> @llvm.amdgcn.image.bvh.intersect.ray(i64 %node, float %extent, <3 x float> %origin, <3 x half> %direction, <3 x half> %inverse, <4 x i32> %tree)
  ret <4 x i32> %r
}
