; Several operations on words in one instruction.
; RUN: for cpu in gfx803 gfx900 gfx942 gfx1101 gfx1201 gfx1030; do
; RUN:   target="-mtriple=amdgcn-amd-amdpal -mcpu=$cpu"
; RUN:   llc $target -global-isel -stop-before=legalizer %s -o in.mir
; RUN:   weir $target in.mir -o $cpu.mir
; RUN:   weir-sim $target --runs=40 --compare in.mir $cpu.mir
; RUN:   llc $target -global-isel -start-after=instruction-select -verify-machineinstrs -filetype=null $cpu.mir
; RUN: done
; RUN: FileCheck %s < gfx1030.mir

; CHECK-LABEL: name: rotate{{$}}
; CHECK: V_ALIGNBIT{{.*}}, 0, 7, 0
define i32 @rotate(i32 %x) {
  %r = call i32 @llvm.fshl(i32 %x, i32 %x, i32 25)
  ret i32 %r
}

; CHECK-LABEL: name: rotate_by{{$}}
; CHECK: V_SUB_U32_e64 0,
; CHECK-NEXT: V_ALIGNBIT
define i32 @rotate_by(i32 %x, i32 %n) {
  %r = call i32 @llvm.fshl(i32 %x, i32 %x, i32 %n)
  ret i32 %r
}

; CHECK-LABEL: name: funnel_left{{$}}
; CHECK-COUNT-2: V_ALIGNBIT
define i32 @funnel_left(i32 %a, i32 %b, i32 %n) {
  %r = call i32 @llvm.fshl(i32 %a, i32 %b, i32 %n)
  ret i32 %r
}

; CHECK-LABEL: name: uniform_rotate{{$}}
; CHECK-NOT: V_
; CHECK: S_LSHR_B64
define amdgpu_ps i32 @uniform_rotate(i32 inreg %x, i32 inreg %n) {
  %r = call i32 @llvm.fshr(i32 %x, i32 %x, i32 %n)
  ret i32 %r
}

; CHECK-LABEL: name: wide_rotates{{$}}
; CHECK-COUNT-4: V_ALIGNBIT
; CHECK-NOT: V_ALIGNBIT
define i64 @wide_rotates(i64 %x, i64 %y) {
  %a = call i64 @llvm.fshl(i64 %x, i64 %y, i64 13)
  %b = call i64 @llvm.fshr(i64 %a, i64 %x, i64 45)
  %c = xor i64 %a, %b
  %r = call i64 @llvm.fshl(i64 %c, i64 %c, i64 32)
  ret i64 %r
}

; CHECK-LABEL: name: shifts_that_meet{{$}}
; CHECK: V_ALIGNBIT{{.*}}, 0, 27, 0
define i32 @shifts_that_meet(i32 %a, i32 %b) {
  %up = shl i32 %a, 5
  %down = lshr i32 %b, 27
  %r = or i32 %up, %down
  ret i32 %r
}

; Only a mask of all five bits is the hardware's own.
; CHECK-LABEL: name: masked_amounts{{$}}
; CHECK-NOT: V_AND_B32{{.*}} 31
; CHECK: V_AND_B32{{.*}} 15
define i32 @masked_amounts(i32 %x, i32 %m, i32 %n) {
  %whole = and i32 %m, 31
  %a = shl i32 %x, %whole
  %part = and i32 %n, 15
  %r = ashr i32 %a, %part
  ret i32 %r
}

; CHECK-LABEL: name: fields{{$}}
; CHECK: V_BFE_U32_e64 %{{[0-9]+}}, 12, 4,
; CHECK: V_BFE_I32_e64 %{{[0-9]+}}, 8, 8,
; CHECK: V_BFE_I32_e64 %{{[0-9]+}}, 6, 12,
define <3 x i32> @fields(i32 %x) {
  %down = lshr i32 %x, 12
  %nibble = and i32 %down, 15
  %second = lshr i32 %x, 8
  %byte = trunc i32 %second to i8
  %signed = sext i8 %byte to i32
  %top = shl i32 %x, 14
  %middle = ashr i32 %top, 20
  %a = insertelement <3 x i32> poison, i32 %nibble, i32 0
  %b = insertelement <3 x i32> %a, i32 %signed, i32 1
  %r = insertelement <3 x i32> %b, i32 %middle, i32 2
  ret <3 x i32> %r
}

; CHECK-LABEL: name: scalar_forms{{$}}
; CHECK: S_BFE_U32 %{{[0-9]+}}, 917507,
; CHECK: S_LSHL2_ADD_U32
; CHECK: S_ABS_I32
define amdgpu_ps i32 @scalar_forms(i32 inreg %x, i32 inreg %y) {
  %down = lshr i32 %x, 3
  %field = and i32 %down, 16383
  %up = shl i32 %y, 2
  %sum = add i32 %up, %field
  %r = call i32 @llvm.abs(i32 %sum, i1 false)
  ret i32 %r
}

; CHECK-LABEL: name: split_field{{$}}
; CHECK: S_AND_B32 %{{[0-9]+}}, 4095,
; CHECK-NEXT: S_LSHL2_ADD_U32
define amdgpu_ps i32 @split_field(i32 inreg %low, i32 inreg %high) {
  %first = lshr i32 %low, 30
  %up = shl i32 %high, 2
  %rest = and i32 %up, 16380
  %r = add i32 %first, %rest
  ret i32 %r
}

; CHECK-LABEL: name: choose_bits{{$}}
; CHECK: V_BFI_B32
; CHECK-NEXT: V_BFI_B32_e64 %{{[0-9]+}}, 0,
define i32 @choose_bits(i32 %mask, i32 %a, i32 %b, i32 %c) {
  %changes = xor i32 %a, %b
  %chosen = and i32 %changes, %mask
  %mixed = xor i32 %chosen, %b
  %rest = xor i32 %c, -1
  %r = and i32 %rest, %mixed
  ret i32 %r
}

; CHECK-LABEL: name: three_operands{{$}}
; CHECK: V_XOR3_B32
; CHECK: V_XAD_U32
; CHECK: V_LSHL_ADD_U32
; CHECK: V_ADD3_U32
; CHECK: V_AND_OR_B32
define i32 @three_operands(i32 %a, i32 %b, i32 %c, i32 %d, i32 inreg %group) {
  %ab = xor i32 %a, %b
  %abc = xor i32 %ab, %c
  %flipped = xor i32 %d, %a
  %sum = add i32 %flipped, %abc
  %first = shl i32 %group, 8
  %index = add i32 %first, %sum
  %two = add i32 %index, %b
  %three = add i32 %two, %c
  %kept = and i32 %three, %d
  %r = or i32 %kept, %a
  ret i32 %r
}

; CHECK-LABEL: name: count{{$}}
; CHECK-NOT: V_CNDMASK
; CHECK: V_ADDC_U32
; CHECK: V_SUBB_U32
define i32 @count(i32 %n, float %a, float %b) {
  %above = fcmp ogt float %a, %b
  %one = zext i1 %above to i32
  %more = add i32 %n, %one
  %same = fcmp oeq float %a, 1.0
  %all = sext i1 %same to i32
  %r = add i32 %more, %all
  ret i32 %r
}

; CHECK-LABEL: name: distance{{$}}
; CHECK: V_SAD_U32
; CHECK-NOT: V_ADD
define i32 @distance(i8 %a, i8 %b, i32 %sum) {
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %difference = sub i32 %x, %y
  %size = call i32 @llvm.abs(i32 %difference, i1 false)
  %r = add i32 %size, %sum
  ret i32 %r
}

; CHECK-LABEL: name: saturate{{$}}
; CHECK: V_ADD_U32_e64 {{.*}}, 1, implicit
; CHECK: V_SUB_I32_e64 {{.*}}, 1, implicit
define i32 @saturate(i32 %a, i32 %b, i32 %c) {
  %sum = call i32 @llvm.uadd.sat(i32 %a, i32 %b)
  %r = call i32 @llvm.ssub.sat(i32 %sum, i32 %c)
  ret i32 %r
}

; CHECK-LABEL: name: extremes{{$}}
; CHECK: V_MAX3_I32
; CHECK: V_MIN3_U32
define i32 @extremes(i32 %a, i32 %b, i32 %c, i32 %d) {
  %ab = call i32 @llvm.smax(i32 %a, i32 %b)
  %abc = call i32 @llvm.smax(i32 %ab, i32 %c)
  %ad = call i32 @llvm.umin(i32 %a, i32 %d)
  %r = call i32 @llvm.umin(i32 %abc, i32 %ad)
  ret i32 %r
}

; CHECK-LABEL: name: clamp{{$}}
; CHECK: V_MED3_I32_e64 %{{[0-9]+}}, 0, 255,
define i32 @clamp(i32 %x) {
  %raised = call i32 @llvm.smax(i32 %x, i32 0)
  %r = call i32 @llvm.umin(i32 %raised, i32 255)
  ret i32 %r
}

; CHECK-LABEL: name: empty_range{{$}}
; CHECK-NOT: V_MED3
define i32 @empty_range(i32 %x) {
  %raised = call i32 @llvm.smax(i32 %x, i32 9)
  %r = call i32 @llvm.smin(i32 %raised, i32 3)
  ret i32 %r
}

; CHECK-LABEL: name: median{{$}}
; CHECK: V_MED3_U32
; CHECK-NOT: V_M
define i32 @median(i32 %a, i32 %b, i32 %c) {
  %low = call i32 @llvm.umin(i32 %a, i32 %b)
  %high = call i32 @llvm.umax(i32 %a, i32 %b)
  %rest = call i32 @llvm.umin(i32 %high, i32 %c)
  %r = call i32 @llvm.umax(i32 %low, i32 %rest)
  ret i32 %r
}
