; The stack grows by 64 bytes for each of 32 lanes.
; RUN: weir-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; CHECK: s_endpgm
define amdgpu_kernel void @k(i1 %c) {
  br i1 %c, label %a, label %b
a:
  %p = alloca [16 x i32], align 4, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %p
  br label %b
b:
  ret void
}
