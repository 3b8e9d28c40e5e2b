; Multiplications and divisions that are no wider than their operands.
; RUN: for cpu in gfx803 gfx900 gfx942 gfx1101 gfx1201 gfx1030; do
; RUN:   target="-mtriple=amdgcn-amd-amdpal -mcpu=$cpu"
; RUN:   llc $target -global-isel -stop-before=legalizer %s -o in.mir
; RUN:   weir $target in.mir -o $cpu.mir
; RUN:   weir-sim $target --runs=40 --compare in.mir $cpu.mir
; RUN:   llc $target -global-isel -start-after=instruction-select -verify-machineinstrs -filetype=null $cpu.mir
; RUN: done
; RUN: FileCheck %s < gfx1030.mir

; CHECK-LABEL: name: signed_high_half{{$}}
; CHECK: V_MUL_HI_I32
; CHECK-NOT: V_
define i32 @signed_high_half(i32 %a, i32 %b) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %product = mul i64 %x, %y
  %high = lshr i64 %product, 32
  %r = trunc i64 %high to i32
  ret i32 %r
}

; CHECK-LABEL: name: signed_multiply_add{{$}}
; CHECK: V_MAD_I64_I32
; CHECK-NOT: V_
define i64 @signed_multiply_add(i32 %a, i32 %b, i64 %c) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %product = mul i64 %x, %y
  %r = add i64 %product, %c
  ret i64 %r
}

; CHECK-LABEL: name: one_narrow_factor{{$}}
; CHECK: V_MAD_U64_U32
; CHECK: V_MUL_LO_U32
; CHECK-NOT: V_MUL
define i64 @one_narrow_factor(i32 %a, i64 %b) {
  %x = zext i32 %a to i64
  %r = mul i64 %x, %b
  ret i64 %r
}

; CHECK-LABEL: name: row_and_column{{$}}
; CHECK: V_MAD_U64_U32
; CHECK-NOT: V_ADD
define i32 @row_and_column(i32 %row, i32 %width, i32 %column) {
  %start = mul i32 %row, %width
  %r = add i32 %start, %column
  ret i32 %r
}

; CHECK-LABEL: name: short_factors{{$}}
; CHECK: V_MAD_U32_U24
define i16 @short_factors(i16 %a, i16 %b, i16 %c) {
  %product = mul i16 %a, %b
  %r = add i16 %product, %c
  ret i16 %r
}

; CHECK-LABEL: name: extended_factors{{$}}
; CHECK-NOT: V_BFE
; CHECK: V_MUL_I32_I24
; CHECK-NOT: V_BFE
define i32 @extended_factors(i24 %a, i24 %b) {
  %x = sext i24 %a to i32
  %y = sext i24 %b to i32
  %r = mul i32 %x, %y
  ret i32 %r
}

; CHECK-LABEL: name: times_five{{$}}
; CHECK: V_LSHL_ADD_U32_e64 [[X:%[0-9]+]], 2, [[X]]
define i32 @times_five(i32 %x) {
  %r = mul i32 %x, 5
  ret i32 %r
}

; CHECK-LABEL: name: long_multiplication{{$}}
; CHECK: V_ADD_CO_U32
; CHECK: V_ADDC_U32
; CHECK-NOT: V_ADD_CO
define { i32, i1 } @long_multiplication(i32 %a, i32 %b, i32 %c, i32 %d) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %product = mul i64 %x, %y
  %shifted = lshr i64 %product, 32
  %high = trunc i64 %shifted to i32
  %first = call { i32, i1 } @llvm.uadd.with.overflow(i32 %c, i32 %d)
  %overflows = extractvalue { i32, i1 } %first, 1
  %carry = zext i1 %overflows to i32
  %next = add i32 %carry, %high
  %r = call { i32, i1 } @llvm.uadd.with.overflow(i32 %next, i32 %d)
  ret { i32, i1 } %r
}

; CHECK-LABEL: name: high_half_of_128{{$}}
; CHECK-NOT: V_MUL_LO
; CHECK-COUNT-3: V_MAD_U64_U32
; CHECK-NOT: V_M{{UL|AD}}
define i64 @high_half_of_128(i64 %a, i64 %b) {
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %product = mul i128 %x, %y
  %high = lshr i128 %product, 64
  %r = trunc i128 %high to i64
  ret i64 %r
}

; llc's own test for narrow operands leaves a division of words.
; CHECK-LABEL: name: narrow_dividend{{$}}
; CHECK: V_RCP_IFLAG
; CHECK-NOT: V_MAD_U64
define i64 @narrow_dividend(i32 %a, i64 %b) {
  %x = zext i32 %a to i64
  %r = udiv i64 %x, %b
  ret i64 %r
}

; In an optimised function llc would expand this and the next by itself.
; CHECK-LABEL: name: narrow_by_constant{{$}}
; CHECK: V_MUL_HI_U32
; CHECK: V_MAD_U64_U32
; CHECK-NOT: V_MAD_U64
define i64 @narrow_by_constant(i32 %a) noinline optnone {
  %x = zext i32 %a to i64
  %r = udiv i64 %x, 1000003
  ret i64 %r
}

; CHECK-LABEL: name: signed_by_constant{{$}}
; CHECK-NOT: V_MAD_U64
; CHECK: V_MUL_HI_I32
; CHECK-NOT: V_MAD_U64
define i64 @signed_by_constant(i32 %a) noinline optnone {
  %x = sext i32 %a to i64
  %r = sdiv i64 %x, -7
  ret i64 %r
}

; CHECK-LABEL: name: shorts_by_constants{{$}}
; CHECK-NOT: V_MUL_HI
; CHECK: V_MUL_U32_U24_e64 %{{[0-9]+}}, 32897,
; CHECK-NOT: V_MUL_HI
; CHECK: V_MUL_I32_I24
define i16 @shorts_by_constants(i16 %a) {
  %scaled = udiv i16 %a, 255
  %third = sdiv i16 %a, 3
  %r = xor i16 %scaled, %third
  ret i16 %r
}

; An even divisor needs no 33-bit reciprocal.
; CHECK-LABEL: name: by_fourteen{{$}}
; CHECK: V_LSHRREV_B32_e64 1,
; CHECK-NEXT: V_MUL_HI_U32
; CHECK-NEXT: V_LSHRREV_B32_e64 2,
define i32 @by_fourteen(i32 %a) {
  %r = udiv i32 %a, 14
  ret i32 %r
}
