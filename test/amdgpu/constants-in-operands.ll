; cpus: gfx803 gfx900 gfx1030 gfx1030+wave64 gfx1101
; triple: amdgcn-amd-amdhsa
; Two constants that are not inline: llc would fold the second beside the first.
define float @two_literals(float %x) {
  %r = call float @llvm.fma.f32(float %x, float 0x3F899999A0000000, float 0x3FB5555560000000)
  ret float %r
}

; The vector must be the last implicit operand of an indexed read.
define i32 @indexed_read(<16 x i32> %v, i32 inreg %i) {
  %r = extractelement <16 x i32> %v, i32 %i
  ret i32 %r
}

define i32 @narrow_products(i32 %a, i32 %b) {
  %u = call i32 @llvm.amdgcn.mul.u24.i32(i32 %a, i32 %b)
  %s = call i32 @llvm.amdgcn.mulhi.i24(i32 %a, i32 %b)
  %r = xor i32 %u, %s
  ret i32 %r
}
