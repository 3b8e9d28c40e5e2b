; The counter is in the global data share.
; RUN: weir-llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; CHECK: ds_append {{.*}}gds
define amdgpu_kernel void @k(ptr addrspace(2) %g, ptr addrspace(1) %o) {
  %v = call i32 @llvm.amdgcn.ds.append.p2(ptr addrspace(2) %g, i1 false)
  store i32 %v, ptr addrspace(1) %o
  ret void
}
