; Each component of a direction of halves goes in the low half of a word, below its inverse, as in SelectionDAG.
; RUN: weir-llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1201 -filetype=asm %s -o - | FileCheck %s

; CHECK-DAG: 0x40003c00
; CHECK-DAG: 0x44004200
; CHECK-DAG: 0x46004500
; CHECK: image_bvh_intersect_ray {{.*}} a16
define amdgpu_gfx <4 x i32> @f(i32 %node, float %extent, <3 x float> %origin, <4 x i32> inreg %tree) {
  %r = call <4 x i32> @llvm.amdgcn.image.bvh.intersect.ray(i32 %node, float %extent, <3 x float> %origin,
                                                           <3 x half> <half 1.0, half 3.0, half 5.0>,
                                                           <3 x half> <half 2.0, half 4.0, half 6.0>, <4 x i32> %tree)
  ret <4 x i32> %r
}
