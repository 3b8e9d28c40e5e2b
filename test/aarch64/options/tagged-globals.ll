; RUN: weir-llc -mtriple=aarch64-linux-android34 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; A tagged global's address must carry its tag.
; CHECK-LABEL: with_hwasan:
; CHECK: {{:prel_g3:|:got:}}
; CHECK-LABEL: with_mte:
; CHECK: :got:
@plain = dso_local global i32 0, align 16
@protected = dso_local global i32 0, sanitize_memtag, align 16
define ptr @with_hwasan() "target-features"="+tagged-globals" {
  ret ptr @plain
}
define ptr @with_mte() "target-features"="+mte" {
  ret ptr @protected
}
