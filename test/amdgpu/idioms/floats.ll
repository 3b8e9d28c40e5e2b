; Several floating-point operations in one instruction.
; RUN: for cpu in gfx803 gfx900 gfx942 gfx1101 gfx1201 gfx1030; do
; RUN:   target="-mtriple=amdgcn-amd-amdpal -mcpu=$cpu"
; RUN:   llc $target -global-isel -stop-before=legalizer %s -o in.mir
; RUN:   weir $target in.mir -o $cpu.mir
; RUN:   weir-sim $target --runs=40 --compare in.mir $cpu.mir
; RUN:   llc $target -global-isel -start-after=instruction-select -verify-machineinstrs -filetype=null $cpu.mir
; RUN: done
; RUN: FileCheck %s < gfx1030.mir
; RUN: FileCheck %s --check-prefix=GFX9 < gfx900.mir
; RUN: FileCheck %s --check-prefix=CDNA < gfx942.mir

; CHECK-LABEL: name: saturate{{$}}
; CHECK: V_MAX_F32_e64 {{.*}}, 1, 0, implicit
; CHECK-NOT: V_MIN
define float @saturate(float %x) {
  %raised = call float @llvm.maxnum(float %x, float 0.0)
  %r = call float @llvm.minnum(float %raised, float 1.0)
  ret float %r
}

; CHECK-LABEL: name: nan_stays{{$}}
; CHECK: V_MAX_F32_e64
; CHECK: V_MIN_F32_e64
define float @nan_stays(float %x) "amdgpu-dx10-clamp"="false" {
  %raised = call float @llvm.maxnum(float %x, float 0.0)
  %r = call float @llvm.minnum(float %raised, float 1.0)
  ret float %r
}

; CHECK-LABEL: name: saturate_a_sum{{$}}
; CHECK: V_ADD_F32
; CHECK-NEXT: V_MAX_F32_e64 {{.*}}, 1, 0, implicit
define float @saturate_a_sum(float %x, float %y) {
  %sum = fadd float %x, %y
  %raised = call float @llvm.maximumnum(float %sum, float 0.0)
  %r = call float @llvm.minimumnum(float %raised, float 1.0)
  ret float %r
}

; CHECK-LABEL: name: largest{{$}}
; CHECK: V_MAX3_F32_e64 0, %{{[0-9]+}}, 2,
define float @largest(float %a, float %b, float %c) {
  %size = call float @llvm.fabs(float %b)
  %two = call float @llvm.maxnum(float %a, float %size)
  %r = call float @llvm.maxnum(float %two, float %c)
  ret float %r
}

; CHECK-LABEL: name: polynomial{{$}}
; CHECK-COUNT-2: V_FMAAK_F32
define float @polynomial(float %x) {
  %a = call float @llvm.fma(float %x, float 0x3FA5555560000000, float 0x3FC5555560000000)
  %r = call float @llvm.fma(float %a, float %x, float 0.75)
  ret float %r
}

; CHECK-LABEL: name: negated_factor{{$}}
; CHECK: V_FMAC_F32
define float @negated_factor(float %x, float %y) {
  %negated = fneg float %x
  %r = call float @llvm.fma(float %negated, float 6.0, float %y)
  ret float %r
}

; CHECK-LABEL: name: reciprocal_root{{$}}
; CHECK: V_RSQ_F32
; CHECK-NOT: V_RCP
define float @reciprocal_root(float %x) {
  %root = call afn float @llvm.sqrt(float %x)
  %r = fdiv afn float 1.0, %root
  ret float %r
}

; CHECK-LABEL: name: root{{$}}
; CHECK: V_SQRT_F32
; CHECK-NOT: V_CMP_CLASS
define float @root(float %x) {
  %r = call float @llvm.sqrt(float %x)
  ret float %r
}

; CHECK-LABEL: name: exponent{{$}}
; CHECK: V_FREXP_EXP_I32_F32_e64 0,
define i32 @exponent(float %x) {
  %size = call float @llvm.fabs(float %x)
  %r = call i32 @llvm.amdgcn.frexp.exp.i32.f32(float %size)
  ret i32 %r
}

; CDNA-LABEL: name: complex_product{{$}}
; CDNA-NOT: V_XOR
; CDNA: V_PK_MUL_F32 12, %{{[0-9]+}}, 5,
; CDNA: V_PK_FMA_F32 0, %{{[0-9]+}}, 8, %{{[0-9]+}}, 8,
define <2 x float> @complex_product(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load <2 x float>, ptr addrspace(1) %p
  %b = load <2 x float>, ptr addrspace(1) %q
  %real = shufflevector <2 x float> %a, <2 x float> poison, <2 x i32> zeroinitializer
  %imaginary = shufflevector <2 x float> %a, <2 x float> poison, <2 x i32> <i32 1, i32 1>
  %negated = fneg <2 x float> %b
  %turned = shufflevector <2 x float> %negated, <2 x float> %b, <2 x i32> <i32 1, i32 2>
  %part = fmul <2 x float> %imaginary, %turned
  %r = call <2 x float> @llvm.fma.v2f32(<2 x float> %real, <2 x float> %b, <2 x float> %part)
  ret <2 x float> %r
}

; GFX9-LABEL: name: flushed{{$}}
; GFX9: V_MAC_F32
; GFX9: V_MAD_F32_e64 1,
define float @flushed(float %a, float %b, float %c) "denormal-fp-math-f32"="preserve-sign" {
  %product = fmul float %a, %b
  %sum = fadd float %product, %c
  %square = fmul float %c, %c
  %r = fsub float %sum, %square
  ret float %r
}

; GFX9-LABEL: name: not_flushed{{$}}
; GFX9-NOT: V_MA{{[CD]}}_F32
define float @not_flushed(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %r = fadd float %product, %c
  ret float %r
}
