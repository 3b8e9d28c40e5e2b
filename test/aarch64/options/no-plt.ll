; RUN: weir-llc -mtriple=aarch64-linux-gnu -verify-machineinstrs -filetype=asm -relocation-model=pic %s -o - \
; RUN:   | FileCheck %s
; With -fno-plt, the routines that rules call are reached through the GOT too.

; CHECK: :got:fmod
; CHECK: blr
define double @rest(double %a, double %b) {
  %r = frem double %a, %b
  ret double %r
}

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"RtLibUseGOT", i32 1}
