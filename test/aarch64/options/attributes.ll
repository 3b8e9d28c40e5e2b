; RUN: weir-llc -mtriple=aarch64-linux-gnu -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s

; CHECK-LABEL: integers_only:
; CHECK-NOT: {{[ {][bhsdqv][0-9]}}
; CHECK: .Lfunc_end
define i64 @integers_only(ptr %to, ptr %from, i64 %x) noimplicitfloat {
  call void @llvm.memcpy.inline(ptr align 8 %to, ptr align 8 %from, i64 48, i1 false)
  call void @llvm.memset.inline(ptr align 8 %from, i8 7, i64 32, i1 false)
  call void @llvm.va_copy(ptr %to, ptr %from)
  %wide = load volatile i128, ptr %from
  store volatile i128 %wide, ptr %to
  %count = call i64 @llvm.ctpop(i64 %x)
  ret i64 %count
}

; A branch that does not use the flags would leave the load after it unguarded.
; CHECK-LABEL: hardened:
; CHECK-NOT: cb{{n?}}z
; CHECK: csel x16, x16, xzr
define i64 @hardened(ptr %p, i64 %x) speculative_load_hardening {
  %zero = icmp eq i64 %x, 0
  br i1 %zero, label %read, label %done
read:
  %v = load volatile i64, ptr %p
  ret i64 %v
done:
  ret i64 0
}
