; cpus: gfx803 gfx900
; triple: amdgcn-amd-amdpal
; The global data share, and counters in it. llc crashes on it from gfx10 on, whichever selector it has.

@counters = internal addrspace(2) global [4 x i64] poison

define amdgpu_cs void @accesses(ptr addrspace(2) %place, i32 %a, i64 %b) {
  %old = atomicrmw add ptr addrspace(2) @counters, i32 %a monotonic
  %both = cmpxchg ptr addrspace(2) getelementptr (i64, ptr addrspace(2) @counters, i32 2), i64 %b, i64 5 monotonic monotonic
  %wide = load <3 x i32>, ptr addrspace(2) %place, align 16
  %changed = insertelement <3 x i32> %wide, i32 %old, i32 1
  store <3 x i32> %changed, ptr addrspace(2) %place, align 2
  ret void
}

define amdgpu_ps void @ordered(ptr addrspace(2) %place, i32 %a, ptr addrspace(1) %out) {
  %old = call i32 @llvm.amdgcn.ds.ordered.add(ptr addrspace(2) %place, i32 %a, i32 0, i32 0, i1 false, i32 16777217, i1 true, i1 true)
  store i32 %old, ptr addrspace(1) %out
  ret void
}
