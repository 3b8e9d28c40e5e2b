; Sums that inline assembly holds in accumulation registers stay there.
; RUN: weir-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; RUN: weir-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s

; CHECK: ; make a[
; CHECK-NOT: v_accvgpr
; CHECK: v_mfma_f32_16x16x4{{_?}}f32 a[
; CHECK-NOT: v_accvgpr
; CHECK: ; take a[
; CHECK: v_accvgpr_read_b32
; CHECK: v_readfirstlane_b32
define i32 @f(float %a) {
  %held = call <4 x float> asm "; make $0", "=a"()
  %r = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %a, <4 x float> %held, i32 0, i32 0, i32 0)
  %word = call i32 asm "; take $1 $0", "=a,a"(<4 x float> %r)
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %word)
  %sum = add i32 %first, %word
  ret i32 %sum
}
