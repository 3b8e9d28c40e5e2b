; cpus: generic
; triple: aarch64-linux-gnu
; A wide funnel shift takes its amount modulo the width with no library call, which the comparison would see.

define i96 @funnel_shift(i96 %a, i96 %b, i96 %amount) {
  %result = call i96 @llvm.fshl.i96(i96 %a, i96 %b, i96 %amount)
  ret i96 %result
}

define i117 @rotation_by_constant(i117 %a) {
  %result = call i117 @llvm.fshr.i117(i117 %a, i117 %a, i117 1)
  ret i117 %result
}

; Each predicate but two is turned round, which puts the constant on the left.
define i1 @above_constant(i128 %a) {
  %result = icmp sgt i128 %a, 18446744073709551616
  ret i1 %result
}

; The first element is the number that stands for "no splat" in the rules, and the vector is not all zeros.
define <2 x i64> @lowest_and_zero(<2 x i64> %a) {
  %result = sub <2 x i64> <i64 -9223372036854775808, i64 0>, %a
  ret <2 x i64> %result
}
