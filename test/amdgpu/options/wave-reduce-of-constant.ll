; The pseudo-instruction takes a register alone. Given a constant, llc reads some other register.
; RUN: weir-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O0 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; CHECK: s_mov_b32 [[ONE:s[0-9]+]], 1
; CHECK: s_mul_i32 {{.*}}[[ONE]]
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %r = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 1, i32 0)
  store i32 %r, ptr addrspace(1) %p
  ret void
}
