; A load may be replayed after a page fault, so one that is not aligned to its size must not write its own base.
; RUN: weir-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; CHECK-NOT: s_load_dwordx2 {{(s\[0:1\], s\[0:1\]|s\[2:3\], s\[2:3\]|s\[4:5\], s\[4:5\])}}
; CHECK: s_endpgm
define amdgpu_kernel void @chase(ptr addrspace(4) %first, ptr addrspace(1) %out) {
  %second = load ptr addrspace(4), ptr addrspace(4) %first, align 4
  %pair = load <2 x i32>, ptr addrspace(4) %second, align 4
  store <2 x i32> %pair, ptr addrspace(1) %out
  ret void
}
