; cpus: gfx1101 gfx1151+wave64
; triple: amdgcn-amd-amdpal
; Halves from either end of a register, from a tuple, from a scalar register and from constants.

define amdgpu_gfx <2 x half> @both_ends(<2 x half> %pair, half inreg %s, half inreg %t) {
  %low = extractelement <2 x half> %pair, i32 0
  %high = extractelement <2 x half> %pair, i32 1
  %negated = fneg half %high
  %product = fmul half %low, %negated
  %sum = fadd half %high, %s
  %fused = call half @llvm.fma(half %product, half 0xH4248, half %sum)
  %scalars = call half @llvm.fma(half %s, half %t, half %fused)
  %whole = call half @llvm.floor(half %scalars)
  %first = insertelement <2 x half> poison, half %whole, i32 0
  %r = insertelement <2 x half> %first, half %sum, i32 1
  ret <2 x half> %r
}

define amdgpu_gfx float @in_tuple(ptr addrspace(1) %p, float %x) {
  %all = load <16 x half>, ptr addrspace(1) %p
  %a = extractelement <16 x half> %all, i32 3
  %b = extractelement <16 x half> %all, i32 14
  %narrow = fptrunc float %x to half
  %is_less = fcmp olt half %a, %narrow
  %difference = fsub half 0xH3555, %b
  %chosen = select i1 %is_less, half %difference, half %a
  store half %difference, ptr addrspace(1) %p
  %r = fpext half %chosen to float
  ret float %r
}

define amdgpu_gfx half @in_loop(half %x, i32 %n) {
entry:
  %count = and i32 %n, 3
  br label %again
again:
  %i = phi i32 [0, %entry], [%next, %again]
  %value = phi half [%x, %entry], [%quotient, %again]
  %quotient = fdiv half %value, 3.0
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %count
  br i1 %more, label %again, label %done
done:
  ret half %quotient
}
