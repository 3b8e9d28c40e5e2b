; With no OS the explicit arguments start at byte 36, so the implicit ones start at 44.
; RUN: weir-llc -mtriple=amdgcn-- -mcpu=gfx900 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; RUN: weir-llc -mtriple=amdgcn-- -mcpu=gfx1030 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; CHECK: {{0x2c|, 44$}}
define amdgpu_kernel void @first_hidden(ptr addrspace(1) %out) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %v = load i32, ptr addrspace(4) %hidden, align 4
  store i32 %v, ptr addrspace(1) %out
  ret void
}
