; Outside HSA and PAL the linker places local memory that has external linkage.
; RUN: weir-llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx900 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; RUN: weir-llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1030 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; CHECK: ring@abs32@lo
@ring = external addrspace(3) global [16 x i32], align 4
define amdgpu_gs void @emit(i32 %v) {
  store i32 %v, ptr addrspace(3) @ring
  ret void
}
