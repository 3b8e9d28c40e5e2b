; cpus: gfx908 gfx90a gfx942 gfx1201
; triple: amdgcn-amd-amdhsa
; Atomic sums of floats. llc leaves each as it is only where the processor has the instruction.

define void @unused(ptr addrspace(1) inreg %p, float %v, <2 x half> %pair) {
  %a = atomicrmw fadd ptr addrspace(1) %p, float %v syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}, !amdgpu.ignore.denormal.mode !{}
  ret void
}

define void @pair(ptr addrspace(8) inreg %buffer, <2 x half> %pair) {
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %offset = shl i32 %lane, 2
  %a = call <2 x half> @llvm.amdgcn.raw.ptr.buffer.atomic.fadd(<2 x half> %pair, ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  ret void
}
