; Halves and pairs of them, used where they lie.
; RUN: for cpu in gfx803 gfx900 gfx942 gfx1101 gfx1201 gfx1030; do
; RUN:   target="-mtriple=amdgcn-amd-amdpal -mcpu=$cpu"
; RUN:   llc $target -global-isel -stop-before=legalizer %s -o in.mir
; RUN:   weir $target in.mir -o $cpu.mir
; RUN:   weir-sim $target --runs=40 --compare in.mir $cpu.mir
; RUN:   llc $target -global-isel -start-after=instruction-select -verify-machineinstrs -filetype=null $cpu.mir
; RUN: done
; RUN: FileCheck %s < gfx1030.mir

; CHECK-LABEL: name: swapped{{$}}
; CHECK-NOT: V_PERM
; CHECK: V_PK_FMA_F16 8, %{{[0-9]+}}, 4, %{{[0-9]+}}, 8,
define <2 x half> @swapped(<2 x half> %a, <2 x half> %b, <2 x half> %c) {
  %s = shufflevector <2 x half> %b, <2 x half> poison, <2 x i32> <i32 1, i32 0>
  %r = call <2 x half> @llvm.fma(<2 x half> %a, <2 x half> %s, <2 x half> %c)
  ret <2 x half> %r
}

; CHECK-LABEL: name: complex_step{{$}}
; CHECK-NOT: V_PERM
; CHECK: V_PK_MUL_F16 12, %{{[0-9]+}}, 5,
define <2 x half> @complex_step(<2 x half> %a, <2 x half> %b) {
  %imaginary = shufflevector <2 x half> %a, <2 x half> poison, <2 x i32> <i32 1, i32 1>
  %negated = fneg <2 x half> %b
  %turned = shufflevector <2 x half> %negated, <2 x half> %b, <2 x i32> <i32 1, i32 2>
  %r = fmul <2 x half> %imaginary, %turned
  ret <2 x half> %r
}

; CHECK-LABEL: name: shorts{{$}}
; CHECK-NOT: V_PERM
; CHECK: V_PK_ADD_I16 8, %{{[0-9]+}}, 0, %{{[0-9]+}}, 1,
; CHECK: V_PK_MAX_I16
define <2 x i16> @shorts(<2 x i16> %a, i16 %b) {
  %one = insertelement <2 x i16> poison, i16 %b, i32 0
  %both = shufflevector <2 x i16> %one, <2 x i16> poison, <2 x i32> zeroinitializer
  %sum = call <2 x i16> @llvm.sadd.sat(<2 x i16> %a, <2 x i16> %both)
  %r = call <2 x i16> @llvm.abs(<2 x i16> %sum, i1 false)
  ret <2 x i16> %r
}

; CHECK-LABEL: name: saturate{{$}}
; CHECK: V_PK_MAX_F16 8, %{{[0-9]+}}, 8, %{{[0-9]+}}, 1,
; CHECK-NOT: V_PK_MIN
define <2 x half> @saturate(<2 x half> %x) {
  %raised = call <2 x half> @llvm.maxnum(<2 x half> %x, <2 x half> zeroinitializer)
  %r = call <2 x half> @llvm.minnum(<2 x half> %raised, <2 x half> splat (half 1.0))
  ret <2 x half> %r
}

; CHECK-LABEL: name: least{{$}}
; CHECK: V_MIN3_F16
define half @least(half %a, half %b, half %c) {
  %two = call half @llvm.minnum(half %a, half %b)
  %r = call half @llvm.minnum(half %two, half %c)
  ret half %r
}

; CHECK-LABEL: name: mixed{{$}}
; CHECK-NOT: V_CVT
; CHECK: V_FMA_MIX_F32 12, %{{[0-9]+}}, 9, %{{[0-9]+}}, 0,
define float @mixed(<2 x half> %a, half %b, float %c) {
  %high = extractelement <2 x half> %a, i32 1
  %x = fpext half %high to float
  %negated = fneg half %b
  %y = fpext half %negated to float
  %r = call float @llvm.fma(float %x, float %y, float %c)
  ret float %r
}

; CHECK-LABEL: name: conversions{{$}}
; CHECK-NOT: _F32
; CHECK: V_CVT_F16_U16
; CHECK: V_CVT_I16_F16
; CHECK-NOT: _F32
define i16 @conversions(i8 %byte, half %scale) {
  %real = uitofp i8 %byte to half
  %scaled = fmul half %real, %scale
  %r = fptosi half %scaled to i16
  ret i16 %r
}

; CHECK-LABEL: name: half_to_long{{$}}
; CHECK: V_CVT_I32_F32
; CHECK-NEXT: V_ASHRREV_I32_e64 31,
define i64 @half_to_long(half %x) {
  %r = fptosi half %x to i64
  ret i64 %r
}

; CHECK-LABEL: name: accumulate{{$}}
; CHECK: V_FMAC_F16
define half @accumulate(half %a, half %b, half %c) {
  %r = call half @llvm.fma(half %a, half %b, half %c)
  ret half %r
}

; CHECK-LABEL: name: logarithm{{$}}
; CHECK-NOT: V_LDEXP
; CHECK: V_LOG_F32
define float @logarithm(half %x) {
  %wide = fpext half %x to float
  %r = call float @llvm.log2(float %wide)
  ret float %r
}

; CHECK-LABEL: name: joined{{$}}
; CHECK: V_PERM_B32
; CHECK-NOT: V_
define i32 @joined(i32 %low, i32 %high) {
  %kept = and i32 %low, 65535
  %up = shl i32 %high, 16
  %r = or i32 %kept, %up
  ret i32 %r
}

; CHECK-LABEL: name: three{{$}}
; CHECK-COUNT-2: V_PK_ADD_F16
; CHECK-NOT: V_
define void @three(<3 x half> %a, <3 x half> %b, ptr addrspace(1) %out) {
  %sum = fadd <3 x half> %a, %b
  %four = shufflevector <3 x half> %sum, <3 x half> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 poison>
  store <4 x half> %four, ptr addrspace(1) %out
  ret void
}
