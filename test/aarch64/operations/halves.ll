; cpus: generic neoverse-n1
; triple: aarch64-linux-gnu
; Halves give the same results whether the processor computes with them or widens them.

define half @scalar(half %a, half %b, half %c) {
  %sum = call half @llvm.fma(half %a, half %b, half %c)
  %root = call half @llvm.sqrt(half %c)
  %less = fcmp ult half %sum, %root
  %negated = fneg half %b
  %r = select i1 %less, half %negated, half %a
  ret half %r
}

define void @vector(ptr %p, ptr %q) {
  %a = load <11 x half>, ptr %p
  %b = load <11 x half>, ptr %q
  %quotient = fdiv <11 x half> %a, %b
  %differ = fcmp one <11 x half> %a, %b
  %floor = call <11 x half> @llvm.floor(<11 x half> %b)
  %r = select <11 x i1> %differ, <11 x half> %quotient, <11 x half> %floor
  store <11 x half> %r, ptr %p
  ret void
}

define <8 x i16> @to_integers(<8 x half> %a) {
  %r = call <8 x i16> @llvm.fptosi.sat(<8 x half> %a)
  ret <8 x i16> %r
}

define <4 x half> @from_bytes(<4 x i32> %a) {
  %bytes = trunc <4 x i32> %a to <4 x i8>
  %r = sitofp <4 x i8> %bytes to <4 x half>
  ret <4 x half> %r
}

define half @from_wide(i64 %a) {
  %r = uitofp i64 %a to half
  ret half %r
}
