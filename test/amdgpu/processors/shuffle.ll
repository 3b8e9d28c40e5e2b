; cpus: gfx900 gfx1101+wave64 gfx1201+wave64
; triple: amdgcn-amd-amdpal
; A value from any lane of 64, also where the data share serves each half of the wave by itself.

define amdgpu_cs void @any_lane(i32 %a, i32 %lane, ptr addrspace(1) %out) {
  %r = call i32 @llvm.amdgcn.wave.shuffle(i32 %a, i32 %lane)
  store i32 %r, ptr addrspace(1) %out
  ret void
}
