; Compares and selects in their short forms.
; RUN: for cpu in gfx803 gfx900 gfx942 gfx1101 gfx1201 gfx1030; do
; RUN:   target="-mtriple=amdgcn-amd-amdpal -mcpu=$cpu"
; RUN:   llc $target -global-isel -stop-before=legalizer %s -o in.mir
; RUN:   weir $target in.mir -o $cpu.mir
; RUN:   weir-sim $target --runs=40 --compare in.mir $cpu.mir
; RUN:   llc $target -global-isel -start-after=instruction-select -verify-machineinstrs -filetype=null $cpu.mir
; RUN: done
; RUN: FileCheck %s < gfx1030.mir

; CHECK-LABEL: name: constant_if_true{{$}}
; CHECK: V_CMP_NLT_F32
; CHECK: V_CNDMASK_B32_e64 0, 1120403456, 0, %
define float @constant_if_true(float %a, float %b) {
  %less = fcmp olt float %a, %b
  %r = select i1 %less, float 100.0, float %a
  ret float %r
}

; CHECK-LABEL: name: integer_if_true{{$}}
; CHECK: V_CMP_GE_I32
; CHECK: V_CNDMASK_B32_e64 0, 1000, 0, %
define i32 @integer_if_true(i32 %a, i32 %b, i32 %c) {
  %less = icmp slt i32 %a, %b
  %r = select i1 %less, i32 1000, i32 %c
  ret i32 %r
}

; CHECK-LABEL: name: neither{{$}}
; CHECK: V_CMP_NGT_F32
; CHECK: V_CMP_EQ_U32
; CHECK: S_OR_B32
; CHECK-NOT: S_XOR
define i1 @neither(float %a, i32 %b) {
  %large = fcmp ogt float %a, 2.0
  %set = icmp ne i32 %b, 0
  %both = and i1 %large, %set
  %r = xor i1 %both, true
  ret i1 %r
}

; CHECK-LABEL: name: shorts{{$}}
; CHECK-NOT: V_AND
; CHECK: V_CMP_LT_U16
; CHECK-NOT: V_BFE
; CHECK: V_CMP_GT_I16_e64 %{{[0-9]+}}, -3,
; CHECK: V_CMP_EQ_U16_e64 %{{[0-9]+}}, -1,
define i1 @shorts(i16 %a, i16 %b) {
  %below = icmp ult i16 %a, %b
  %above = icmp sgt i16 %b, -3
  %last = icmp eq i16 %a, 65535
  %either = xor i1 %below, %above
  %r = xor i1 %either, %last
  ret i1 %r
}

; A compare's mask has no bits for lanes that are not active, and nor has a part of it.
; CHECK-LABEL: name: ballot_of_both{{$}}
; CHECK-NOT: $exec_lo
; CHECK: SI_RETURN
define i32 @ballot_of_both(i32 %a, i32 %b) {
  %small = icmp ult i32 %a, 9
  %large = icmp ugt i32 %b, 99
  %both = and i1 %small, %large
  %mask = call i64 @llvm.amdgcn.ballot.i64(i1 %both)
  %r = trunc i64 %mask to i32
  ret i32 %r
}

; CHECK-LABEL: name: constant_rounding{{$}}
; CHECK-NOT: S_C
; CHECK: S_SETR{{EG|OUND}}
define void @constant_rounding() {
  call void @llvm.set.rounding(i32 2)
  ret void
}

; CHECK-LABEL: name: byte_by_index{{$}}
; CHECK: V_LSHRREV_B64
; CHECK-NOT: V_CNDMASK
define i8 @byte_by_index(<8 x i8> %bytes, i32 %i) {
  %index = and i32 %i, 7
  %r = extractelement <8 x i8> %bytes, i32 %index
  ret i8 %r
}
