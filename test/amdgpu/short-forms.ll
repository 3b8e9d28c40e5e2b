; Operations that one instruction does together.
; RUN: target='-mtriple=amdgcn-amd-amdpal -mcpu=gfx1030'
; RUN: llc $target -global-isel -stop-before=legalizer %s -o in.mir
; RUN: weir $target in.mir -o out.mir
; RUN: FileCheck %s < out.mir
; RUN: weir-sim $target --compare in.mir out.mir
; RUN: llc $target -global-isel -start-after=instruction-select -verify-machineinstrs -filetype=null out.mir

; CHECK-LABEL: name: floats
; CHECK: V_CVT_F32_UBYTE1
; CHECK: V_FMAC_F32
; CHECK: V_CNDMASK_B32_e64 0, %{{[0-9]+}}, 1,
; CHECK: V_BFI_B32
; CHECK: V_LDEXP_F64_e64 0, %{{[0-9]+}}, 0, -3,
define double @floats(i32 %bytes, float %a, float %b, i1 %which) {
  %shifted = lshr i32 %bytes, 8
  %byte = and i32 %shifted, 255
  %real = uitofp i32 %byte to float
  %sum = call float @llvm.fma(float %real, float %a, float %b)
  %negated = fneg float %sum
  %chosen = select i1 %which, float %negated, float %a
  %signed = call float @llvm.copysign(float %chosen, float %b)
  %wide = fpext float %signed to double
  %r = fmul double %wide, 0.125
  ret double %r
}

; CHECK-LABEL: name: halves
; CHECK: V_PK_ADD_F16 8, %{{[0-9]+}}, 11,
; CHECK: V_PACK_B32_F16
define <2 x half> @halves(<2 x half> %a, <2 x half> %b) {
  %difference = fsub <2 x half> %a, %b
  %r = call <2 x half> @llvm.floor(<2 x half> %difference)
  ret <2 x half> %r
}

; CHECK-LABEL: name: masks
; CHECK: S_ANDN2_B64
; CHECK: S_FF1_I32_B64
define amdgpu_ps i64 @masks(i64 inreg %a, i64 inreg %b) {
  %others = xor i64 %b, -1
  %left = and i64 %a, %others
  %r = call i64 @llvm.cttz(i64 %left, i1 false)
  ret i64 %r
}

; CHECK-LABEL: name: two_words_at_once
; CHECK-COUNT-2: V_CMP_EQ_U64
; CHECK-NOT: V_CMP
; CHECK: SI_WATERFALL_LOOP
define amdgpu_ps float @two_words_at_once(<4 x i32> %descriptor) {
  %r = call float @llvm.amdgcn.raw.buffer.load(<4 x i32> %descriptor, i32 0, i32 0, i32 0)
  ret float %r
}

; Only the part of an offset that cannot carry goes into the instruction.
; CHECK-LABEL: name: offsets
; CHECK: [[BASE:%[0-9]+]]:sreg_32 = S_ADD_I32 %{{[0-9]+}}, 32,
; CHECK: S_BUFFER_LOAD_DWORD_SGPR_IMM %{{[0-9]+}}, [[BASE]], 4,
; CHECK: S_BUFFER_LOAD_DWORD_SGPR %
define amdgpu_ps i32 @offsets(<4 x i32> inreg %descriptor, i32 inreg %index) {
  %aligned = shl i32 %index, 4
  %first = add i32 %aligned, 36
  %a = call i32 @llvm.amdgcn.s.buffer.load(<4 x i32> %descriptor, i32 %first, i32 0)
  %second = add i32 %index, 8
  %b = call i32 @llvm.amdgcn.s.buffer.load(<4 x i32> %descriptor, i32 %second, i32 0)
  %r = xor i32 %a, %b
  ret i32 %r
}
