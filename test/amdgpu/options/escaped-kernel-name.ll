; A kernel whose name needs an escape is still a kernel: its implicit arguments follow the explicit ones.
; RUN: weir-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; RUN: weir-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; CHECK-NOT: s_mov_b64 {{.*}}, 0
; CHECK: s_endpgm
define amdgpu_kernel void @"gr\C3\B6\C3\9Fe"(ptr addrspace(1) %out) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %groups = load i32, ptr addrspace(4) %hidden, align 4
  store i32 %groups, ptr addrspace(1) %out
  ret void
}
