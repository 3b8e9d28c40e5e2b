; An amdgpu_gfx function is an entry to the module, and places its own local memory.
; RUN: weir-llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; RUN: weir-llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1101 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; CHECK-NOT: s_cbranch
; CHECK-NOT: s_endpgm
; CHECK: ds_{{write|store}}_b32
@a = internal addrspace(3) global i32 poison
define amdgpu_gfx void @callable(i32 %v) {
  store volatile i32 %v, ptr addrspace(3) @a
  ret void
}
