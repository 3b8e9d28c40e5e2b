; cpus: generic
; triple: aarch64-linux-gnu
; Operations that have no instruction, and are lowered.

define i32 @fixed_point(i32 %a, i32 %b) {
  %signed = call i32 @llvm.smul.fix.i32(i32 %a, i32 %b, i32 15)
  %unsigned = call i32 @llvm.umul.fix.i32(i32 %a, i32 %b, i32 31)
  %clamped = call i32 @llvm.smul.fix.sat.i32(i32 %a, i32 %b, i32 7)
  %sum = add i32 %signed, %unsigned
  %result = xor i32 %sum, %clamped
  ret i32 %result
}

define i16 @fixed_point_division(i16 %a, i16 %b) {
  %divisor = or i16 %b, 1
  %signed = call i16 @llvm.sdiv.fix.sat.i16(i16 %a, i16 %divisor, i32 5)
  %unsigned = call i16 @llvm.udiv.fix.sat.i16(i16 %a, i16 %divisor, i32 9)
  %result = add i16 %signed, %unsigned
  ret i16 %result
}

define <8 x i8> @saturating_truncation(<8 x i16> %a) {
  %high = call <8 x i16> @llvm.smin.v8i16(<8 x i16> %a, <8 x i16> splat (i16 127))
  %low = call <8 x i16> @llvm.smax.v8i16(<8 x i16> %high, <8 x i16> splat (i16 -128))
  %result = trunc <8 x i16> %low to <8 x i8>
  ret <8 x i8> %result
}

define <4 x i32> @subvectors(<4 x i32> %a, <4 x i32> %b) {
  %part = call <2 x i32> @llvm.vector.extract.v2i32.v4i32(<4 x i32> %a, i64 2)
  %result = call <4 x i32> @llvm.vector.insert.v4i32.v2i32(<4 x i32> %b, <2 x i32> %part, i64 0)
  ret <4 x i32> %result
}

define <4 x i32> @compress(<4 x i32> %a, <4 x i32> %b) {
  %chosen = icmp slt <4 x i32> %a, %b
  %result = call <4 x i32> @llvm.experimental.vector.compress.v4i32(<4 x i32> %a, <4 x i1> %chosen, <4 x i32> %b)
  ret <4 x i32> %result
}

define { double, double } @whole_and_fraction(double %a) {
  %parts = call { double, double } @llvm.modf.f64(double %a)
  ret { double, double } %parts
}

define i32 @rounding_mode() {
  %mode = call i32 @llvm.get.rounding()
  ret i32 %mode
}

define i32 @saturating_bit(i1 %a, i1 %b) {
entry:
  %sum = call i1 @llvm.sadd.sat.i1(i1 %a, i1 %b)
  br i1 %sum, label %set, label %clear
set:
  %mode = call i32 @llvm.get.rounding()
  ret i32 %mode
clear:
  ret i32 7
}
