; cpus: gfx803 gfx1030
; triple: amdgcn-amd-amdhsa
; Exponentials and logarithms of doubles, for which there is no instruction.

define double @exp(double %a) {
  %r = call double @llvm.exp(double %a)
  ret double %r
}

define double @exp2(double %a) {
  %r = call double @llvm.exp2(double %a)
  ret double %r
}

define double @exp10(double %a) {
  %r = call double @llvm.exp10(double %a)
  ret double %r
}

define double @log(double %a) {
  %r = call double @llvm.log(double %a)
  ret double %r
}

define double @log2(double %a) {
  %r = call double @llvm.log2(double %a)
  ret double %r
}

define double @log10(double %a) {
  %r = call double @llvm.log10(double %a)
  ret double %r
}

; The seeded doubles are mostly tiny or huge, so these two make moderate ones.
define double @moderate_exp(i16 %n) {
  %whole = sitofp i16 %n to double
  %a = fmul double %whole, 0.0237
  %r = call double @llvm.exp(double %a)
  ret double %r
}

define double @moderate_log10(i16 %n) {
  %whole = uitofp i16 %n to double
  %a = fmul double %whole, 0.0237
  %r = call double @llvm.log10(double %a)
  ret double %r
}
