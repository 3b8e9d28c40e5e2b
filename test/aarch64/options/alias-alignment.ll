; RUN: weir-llc -mtriple=aarch64-linux-gnu -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; An alias's type says nothing of its address, so its low bits cannot go into a scaled offset.
; CHECK: add {{.*}}:lo12:
@bytes = dso_local global [32 x i8] zeroinitializer, align 8
@field = dso_local alias i64, getelementptr (i8, ptr @bytes, i64 1)
define i64 @field_of() {
  %v = load i64, ptr @field, align 1
  ret i64 %v
}
