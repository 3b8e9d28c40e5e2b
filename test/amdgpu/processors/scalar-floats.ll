; cpus: gfx1151 gfx1201
; triple: amdgcn-amd-amdpal
; Floats that all lanes agree on.

define amdgpu_gfx float @singles(float inreg %a, float inreg %b, i32 inreg %n) {
  %count = sitofp i32 %n to float
  %sum = call float @llvm.fma(float %a, float 3.5, float %count)
  %whole = call float @llvm.floor(float %sum)
  %is_less = fcmp ult float %whole, %b
  %least = call float @llvm.minimum(float %a, float %b)
  %inverse = call float @llvm.amdgcn.rcp(float %b)
  %r = select i1 %is_less, float %least, float %inverse
  ret float %r
}

define amdgpu_gfx float @halves(half inreg %a, half inreg %b, float %each) {
  %product = fmul half %a, 0xH4248
  %difference = fsub half %product, %b
  %most = call half @llvm.maximum(half %difference, half 1.0)
  %wide = fpext half %most to float
  %is_zero = fcmp oeq half %a, 0.0
  br i1 %is_zero, label %zero, label %other
zero:
  ret float %each
other:
  %r = call float @llvm.maximum(float %wide, float %each)
  ret float %r
}
