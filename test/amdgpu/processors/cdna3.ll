; cpus: gfx942
; triple: amdgcn-amd-amdhsa
; What CDNA 3 has and RDNA lacks.

define <4 x double> @doubles(double %a, <4 x double> %c) {
  %one = call double @llvm.amdgcn.mfma.f64.4x4x4f64(double %a, double 2.0, double 1.5, i32 0, i32 0, i32 5)
  %r = call <4 x double> @llvm.amdgcn.mfma.f64.16x16x4f64(double %a, double %one, <4 x double> %c, i32 0, i32 0, i32 0)
  ret <4 x double> %r
}

define <4 x float> @sparse(<4 x half> %a, <8 x half> %b, <4 x float> %c, i32 %index, <2 x i32> %d, <4 x i32> %e) {
  %r = call <4 x float> @llvm.amdgcn.smfmac.f32.16x16x32.f16(<4 x half> %a, <8 x half> %b, <4 x float> %c, i32 %index, i32 1, i32 2)
  %s = call <4 x float> @llvm.amdgcn.smfmac.f32.16x16x64.bf8.fp8(<2 x i32> %d, <4 x i32> %e, <4 x float> %r, i32 7, i32 0, i32 0)
  ret <4 x float> %s
}

define <5 x float> @packed(<5 x float> %a, <5 x float> inreg %b) {
  %product = fmul <5 x float> %a, %b
  %difference = fsub <5 x float> %product, <float 1.0, float 2.0, float 3.0, float 4.0, float 5.0>
  %r = call <5 x float> @llvm.fma(<5 x float> %difference, <5 x float> %b, <5 x float> %a)
  ret <5 x float> %r
}

; The second part starts at an odd register.
define void @odd_parts(ptr addrspace(1) %p, <6 x i32> %a, i64 %i) {
  %high = shufflevector <6 x i32> %a, <6 x i32> poison, <3 x i32> <i32 3, i32 4, i32 5>
  %middle = shufflevector <6 x i32> %a, <6 x i32> poison, <2 x i32> <i32 1, i32 2>
  store <3 x i32> %high, ptr addrspace(1) %p
  %index = and i64 %i, 6
  %q = getelementptr <2 x i32>, ptr addrspace(1) %p, i64 %index
  store <2 x i32> %middle, ptr addrspace(1) %q
  ret void
}

define double @atomics(ptr addrspace(1) %g, ptr addrspace(3) %l, ptr addrspace(8) inreg %buffer, double %v) {
  %a = atomicrmw fadd ptr addrspace(1) %g, double %v syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}
  %b = atomicrmw fadd ptr addrspace(3) %l, double %a monotonic
  %c = atomicrmw fmin ptr addrspace(1) %g, double %b syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}
  %d = call double @llvm.amdgcn.raw.ptr.buffer.atomic.fadd(double %c, ptr addrspace(8) %buffer, i32 8, i32 0, i32 0)
  ret double %d
}
