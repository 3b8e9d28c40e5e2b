; The attribute is "output,input". Subnormal inputs are kept here, so they must be scaled first.
; RUN: weir-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; RUN: weir-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; CHECK: {{v_ldexp_f32|v_mul_f32}}
; CHECK: v_log_f32
define float @logarithm(float %x) "denormal-fp-math-f32"="preserve-sign,ieee" {
  %r = call float @llvm.log2.f32(float %x)
  ret float %r
}
