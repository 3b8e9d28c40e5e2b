; RUN: weir-llc -mtriple=aarch64-linux-gnu -verify-machineinstrs -filetype=asm -code-model=large %s -o - | FileCheck %s
; RUN: weir-llc -mtriple=aarch64-linux-gnu -filetype=asm -code-model=tiny %s -o - | FileCheck %s --check-prefix=NEAR
; In the large code model nothing is addressed relative to the program counter.

@far = dso_local global [4 x i32] zeroinitializer

; CHECK-LABEL: global:
; CHECK: :abs_g3:far
; NEAR-NOT: :abs_g3:
define i32 @global() {
  %v = load i32, ptr getelementptr (i8, ptr @far, i64 4)
  ret i32 %v
}

; CHECK-LABEL: constant:
; CHECK-NOT: adrp
; CHECK: ret
define <2 x double> @constant() {
  ret <2 x double> <double 3.14159, double 2.71828>
}

; CHECK-LABEL: label:
; CHECK: :abs_g3:.Ltmp
define ptr @label() {
  br label %here
here:
  ret ptr blockaddress(@label, %here)
}
