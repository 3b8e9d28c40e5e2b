; cpus: gfx803 gfx1030
; triple: amdgcn-amd-amdhsa
; A negative number to a whole power is a number, which a logarithm alone does not give.

define float @power(float %a, float %b) {
  %r = call float @llvm.pow(float %a, float %b)
  ret float %r
}

define float @whole_power(float %a, i3 %n) {
  %b = sitofp i3 %n to float
  %r = call float @llvm.pow(float %a, float %b)
  ret float %r
}
