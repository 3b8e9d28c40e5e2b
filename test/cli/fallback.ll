; An instruction with no rule is an error that names its function, text and stage; or else llc is left to compile it.
; RUN: llc="llc -mcpu=gfx1030 -global-isel"
; RUN: $llc -stop-before=legalizer %s -o %t.mir
; RUN: exits 1 weir -mcpu=gfx1030 %t.mir -o %t.out.mir | FileCheck %s -DSEVERITY=error
; RUN: test ! -e %t.out.mir
; RUN: exits 0 weir -mcpu=gfx1030 -global-isel-abort=2 %t.mir -o %t.out.mir | FileCheck %s -DSEVERITY=warning
; RUN: test -z "$(weir -mcpu=gfx1030 -global-isel-abort=0 %t.mir -o %t.out.mir 2>&1)"
; RUN: $llc -global-isel-abort=0 -start-after=instruction-select %t.out.mir -o - | FileCheck %s --check-prefix=CODE
target triple = "amdgcn-amd-amdhsa"

; CHECK: .mir:{{[0-9:]+}} [[SEVERITY]]: legalizer: in function 'beyond': {{.*}}@llvm.amdgcn.reloc.constant
; CODE: setting@abs32@lo
define i32 @beyond() {
  %r = call i32 @llvm.amdgcn.reloc.constant(metadata !{!"setting"})
  ret i32 %r
}

; CODE: v_xor_b32
define i32 @within(i32 %a, i32 %b) {
  %r = xor i32 %a, %b
  ret i32 %r
}
