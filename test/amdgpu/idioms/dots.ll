; Dot products that overwrite their addend.
; RUN: for cpu in gfx942 gfx1101 gfx1201 gfx1030; do
; RUN:   target="-mtriple=amdgcn-amd-amdpal -mcpu=$cpu"
; RUN:   llc $target -global-isel -stop-before=legalizer %s -o in.mir
; RUN:   weir $target in.mir -o $cpu.mir
; RUN:   weir-sim $target --runs=40 --compare in.mir $cpu.mir
; RUN:   llc $target -global-isel -start-after=instruction-select -verify-machineinstrs -filetype=null $cpu.mir
; RUN: done
; RUN: FileCheck %s < gfx1030.mir

; CHECK-LABEL: name: bytes{{$}}
; CHECK: V_DOT4C_I32_I8
; CHECK: V_DOT4_I32_I8
define i32 @bytes(i32 %a, i32 %b, i32 %c) {
  %wrapped = call i32 @llvm.amdgcn.sdot4(i32 %a, i32 %b, i32 %c, i1 false)
  %r = call i32 @llvm.amdgcn.sdot4(i32 %a, i32 %a, i32 %wrapped, i1 true)
  ret i32 %r
}

; CHECK-LABEL: name: halves{{$}}
; CHECK: V_DOT2C_F32_F16
define float @halves(<2 x half> %a, <2 x half> %b, float %c) {
  %r = call float @llvm.amdgcn.fdot2(<2 x half> %a, <2 x half> %b, float %c, i1 false)
  ret float %r
}
