; RUN: weir-llc -mtriple=aarch64-linux-gnu -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s

; CHECK-LABEL: acquire:
; CHECK: ldapr w0
; CHECK-LABEL: consistent:
; CHECK: ldar w0
define i32 @acquire(ptr %p) "target-features"="+rcpc" {
  %v = load atomic i32, ptr %p acquire, align 4
  ret i32 %v
}
define i32 @consistent(ptr %p) "target-features"="+rcpc" {
  %v = load atomic i32, ptr %p seq_cst, align 4
  ret i32 %v
}

; CHECK-LABEL: pairs:
; CHECK: swppal
; CHECK: ldsetpa
; CHECK: ldclrpl
define i128 @pairs(ptr %p, i128 %v) "target-features"="+lse128" {
  %a = atomicrmw xchg ptr %p, i128 %v seq_cst
  %b = atomicrmw or ptr %p, i128 %a acquire
  %c = atomicrmw and ptr %p, i128 %b release
  ret i128 %c
}

; CHECK-LABEL: floats:
; CHECK: ldfaddal s
define float @floats(ptr %p, float %v) "target-features"="+lsfe" {
  %old = atomicrmw fadd ptr %p, float %v seq_cst
  ret float %old
}
