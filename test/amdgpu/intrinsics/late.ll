; cpus: gfx1030 gfx1101
; triple: amdgcn-amd-amdpal
; What came with gfx10, in waves of 32.

define i32 @subtract_to_zero(ptr addrspace(1) %place, i32 %a) {
  %old = atomicrmw usub_sat ptr addrspace(1) %place, i32 %a syncscope("agent") monotonic, !amdgpu.no.remote.memory !0
  call void @llvm.amdgcn.s.ttracedata.imm(i16 3)
  ret i32 %old
}

define i32 @shuffle(i32 %a, i32 %lane) {
  %r = call i32 @llvm.amdgcn.wave.shuffle(i32 %a, i32 %lane)
  ret i32 %r
}

define i32 @active_lanes(i1 %some) {
  %all = call i32 @llvm.read_register.i32(metadata !1)
  ret i32 %all
}

define amdgpu_cs_chain void @whole_wave(ptr addrspace(1) %out) {
  %was_active = call i1 @llvm.amdgcn.init.whole.wave()
  store i1 %was_active, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @fewer_channels_than_dmask(<8 x i32> inreg %image, float %depth, i32 %s, i32 %t) {
  call void @llvm.amdgcn.image.store.2d(float %depth, i32 15, i32 %s, i32 %t, <8 x i32> %image, i32 0, i32 0)
  ret void
}

!0 = !{}
!1 = !{!"exec_lo"}
