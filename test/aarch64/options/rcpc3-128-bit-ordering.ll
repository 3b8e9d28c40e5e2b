; RUN: weir-llc -mtriple=aarch64-linux-gnu -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; With rcpc3, llc puts no fences around these.
; CHECK-LABEL: take:
; CHECK: {{ldiapp|dmb|casp|ldaxp}}
; CHECK-LABEL: publish:
; CHECK: {{stilp|dmb|casp|stlxp}}
define i128 @take(ptr %p) "target-features"="+lse2,+rcpc3" {
  %v = load atomic i128, ptr %p acquire, align 16
  ret i128 %v
}
define void @publish(ptr %p, i128 %v) "target-features"="+lse2,+rcpc3" {
  store atomic i128 %v, ptr %p release, align 16
  ret void
}
