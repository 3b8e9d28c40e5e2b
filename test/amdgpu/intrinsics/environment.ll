; cpus: gfx803 gfx900 gfx1030 gfx1030+wave64 gfx1101
; triple: amdgcn-amd-amdhsa
; The stack, the floating-point environment, and registers by name.

define i32 @dynamic_stack(i32 %count, i32 inreg %common) {
  %top = call ptr addrspace(5) @llvm.stacksave.p5()
  %first = alloca i32, i32 %count, align 64, addrspace(5)
  %second = alloca i16, i32 %common, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %first
  store volatile i16 2, ptr addrspace(5) %second
  %value = load volatile i32, ptr addrspace(5) %first
  call void @llvm.stackrestore.p5(ptr addrspace(5) %top)
  ret i32 %value
}

define amdgpu_kernel void @dynamic_stack_in_kernel(i32 %count) {
  %array = alloca i32, i32 %count, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %array
  ret void
}

define i64 @environment(i64 inreg %new) {
  %old = call i64 @llvm.get.fpenv.i64()
  call void @llvm.set.fpenv.i64(i64 %new)
  ret i64 %old
}

define i32 @rounding(i32 inreg %new) {
  %old = call i32 @llvm.get.rounding()
  call void @llvm.set.rounding(i32 %new)
  ret i32 %old
}

define <2 x half> @round_up(<2 x float> %a) {
  %r = call <2 x half> @llvm.fptrunc.round(<2 x float> %a, metadata !"round.upward")
  ret <2 x half> %r
}

define half @round_down(double %a) {
  %r = call half @llvm.fptrunc.round(double %a, metadata !"round.downward")
  ret half %r
}

define float @round_toward_zero(double inreg %a) {
  %r = call float @llvm.fptrunc.round(double %a, metadata !"round.towardzero")
  ret float %r
}

define float @strict(float %a, float %b) strictfp {
  %s = call float @llvm.experimental.constrained.fadd(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %r = call float @llvm.experimental.constrained.fdiv(float %s, float %b, metadata !"round.dynamic", metadata !"fpexcept.strict")
  ret float %r
}

define ptr @return_address() {
  %r = call ptr @llvm.returnaddress(i32 0)
  ret ptr %r
}

define i64 @registers(i1 %some) {
  %before = call i32 @llvm.read_register.i32(metadata !0)
  br i1 %some, label %inside, label %end
inside:
  call void @llvm.write_register.i32(metadata !0, i32 7)
  %after = call i32 @llvm.read_register.i32(metadata !0)
  %dead = call i32 @llvm.amdgcn.dead()
  br label %end
end:
  %value = phi i32 [ %before, %0 ], [ %after, %inside ]
  %r = zext i32 %value to i64
  ret i64 %r
}

define float @float_reductions(float %a) {
  %least = call float @llvm.amdgcn.wave.reduce.fmin(float %a, i32 0)
  %sum = call float @llvm.amdgcn.wave.reduce.fadd(float %a, i32 0)
  %r = fmul float %least, %sum
  ret float %r
}

!0 = !{!"m0"}
