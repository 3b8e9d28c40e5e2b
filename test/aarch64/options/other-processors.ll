; RUN: weir-llc -mtriple=aarch64-linux-gnu -mcpu=apple-a14 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; RUN: weir-llc -mtriple=aarch64-linux-gnu -mcpu=cortex-a78c -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; RUN: weir-llc -mtriple=aarch64-linux-gnu -mcpu=oryon-1 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; clang turns -mcpu=apple-m1 into apple-a14.
; CHECK: mul w0
define i32 @f(i32 %a, i32 %b) {
  %r = mul i32 %a, %b
  ret i32 %r
}
