; RUN: weir-llc -mtriple=aarch64-linux-gnu -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; The module flag says that the entries of the GOT are signed.
; CHECK: autda
@elsewhere = external global i32
define ptr @from_table() "target-features"="+pauth" {
  ret ptr @elsewhere
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"ptrauth-elf-got", i32 1}
