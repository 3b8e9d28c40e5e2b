; A function that makes all lanes active says so, for llc's frame lowering.
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -global-isel -stop-before=legalizer %s -o %t.mir
; RUN: weir -mcpu=gfx1030 %t.mir -o %t.out.mir
; RUN: llc -mcpu=gfx1030 -run-pass=none %t.out.mir -o - | FileCheck %s
; CHECK: hasInitWholeWave: true
define amdgpu_cs_chain void @f(ptr addrspace(1) %out, i32 %inactive) {
  %was_active = call i1 @llvm.amdgcn.init.whole.wave()
  %value = zext i1 %was_active to i32
  store i32 %value, ptr addrspace(1) %out
  ret void
}
