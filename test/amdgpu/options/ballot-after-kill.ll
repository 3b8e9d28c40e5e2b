; Lanes that the kill ends are not active at the ballot, so their bits are 0. GlobalISel gets this wrong too.
; RUN: weir-llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; CHECK: s_and{{(n2|_not1)?}}_b32 exec_lo
; CHECK: {{v_cmp_ne_u32|s_and_b32 .*exec_lo}}
define amdgpu_ps float @survivors(i32 %x, float %y) {
  %wants = icmp ne i32 %x, 0
  %lives = fcmp ogt float %y, 0.0
  call void @llvm.amdgcn.kill(i1 %lives)
  %mask = call i32 @llvm.amdgcn.ballot.i32(i1 %wants)
  %r = bitcast i32 %mask to float
  ret float %r
}
