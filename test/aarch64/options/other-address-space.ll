; RUN: weir-llc -mtriple=aarch64-linux-gnu -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; Every address space is plain memory here.
; CHECK: ldr w0, [x0]
define i32 @f(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}
