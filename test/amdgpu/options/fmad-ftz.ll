; This flushes subnormals whatever the mode is.
; RUN: weir-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; RUN: weir-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; CHECK: v_ma{{[cd]}}_f32
define float @flushing(float %a, float %b, float %c) {
  %r = call float @llvm.amdgcn.fmad.ftz.f32(float %a, float %b, float %c)
  ret float %r
}
