; cpus: gfx803 gfx900 gfx1030 gfx1030+wave64 gfx1101
; triple: amdgcn-amd-amdpal
; Data-parallel moves, permutes, masks and the modes of a wave.

define amdgpu_ps void @quad(i32 %old, i32 %a, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.update.dpp(i32 %old, i32 %a, i32 27, i32 15, i32 15, i1 false)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @shift_right(i32 %old, i32 %a, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.update.dpp(i32 %old, i32 %a, i32 274, i32 5, i32 14, i1 false)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @shift_left_with_zeros(float %old, float %a, ptr addrspace(1) %out) {
  %result = call float @llvm.amdgcn.update.dpp(float %old, float %a, i32 259, i32 15, i32 15, i1 true)
  store float %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @rotate(i64 %old, i64 %a, ptr addrspace(1) %out) {
  %result = call i64 @llvm.amdgcn.update.dpp(i64 %old, i64 %a, i32 293, i32 15, i32 15, i1 false)
  store i64 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @mirror(i32 inreg %old, i32 inreg %a, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.update.dpp(i32 %old, i32 %a, i32 320, i32 15, i32 15, i1 false)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @move(i32 %a, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.mov.dpp(i32 %a, i32 321, i32 15, i32 15, i1 true)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @push(i32 %a, i32 %b, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.ds.permute(i32 %a, i32 %b)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @quads(float %a, ptr addrspace(1) %out) {
  %result = call float @llvm.amdgcn.wqm(float %a)
  store float %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @soft_quads(<2 x i32> %a, ptr addrspace(1) %out) {
  %result = call <2 x i32> @llvm.amdgcn.softwqm(<2 x i32> %a)
  store <2 x i32> %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @strict_quads(i32 %a, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.strict.wqm(i32 %a)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @whole_wave(i64 %a, ptr addrspace(1) %out) {
  %result = call i64 @llvm.amdgcn.strict.wwm(i64 %a)
  store i64 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @inactive(i32 %a, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.set.inactive(i32 %a, i32 7)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @long_inactive(double %a, double %b, ptr addrspace(1) %out) {
  %result = call double @llvm.amdgcn.set.inactive(double %a, double %b)
  store double %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @live(ptr addrspace(1) %out) {
  %result = call i1 @llvm.amdgcn.ps.live()
  store i1 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @not_demoted(ptr addrspace(1) %out) {
  %result = call i1 @llvm.amdgcn.live.mask()
  store i1 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @vote(i1 %a, ptr addrspace(1) %out) {
  %result = call i1 @llvm.amdgcn.wqm.vote(i1 %a)
  store i1 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @replicate(i32 inreg %a, ptr addrspace(1) %out) {
  %result = call i64 @llvm.amdgcn.s.bitreplicate(i32 %a)
  store i64 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @quad_mask(i32 inreg %a, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.s.quadmask(i32 %a)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @whole_quads(i64 inreg %a, ptr addrspace(1) %out) {
  %result = call i64 @llvm.amdgcn.s.wqm(i64 %a)
  store i64 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @least(i32 %a, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.wave.reduce.umin(i32 %a, i32 0)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @most(i32 inreg %a, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.wave.reduce.umax(i32 %a, i32 0)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @sum(i32 %a, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.wave.reduce.add(i32 %a, i32 0)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @export(float %a, float %b, float inreg %c) {
  call void @llvm.amdgcn.exp(i32 12, i32 15, float %a, float %b, float %c, float 1.0, i1 true, i1 false)
  ret void
}

define amdgpu_ps void @export_some(i32 %a, i32 %c) {
  call void @llvm.amdgcn.exp(i32 0, i32 5, i32 %a, i32 poison, i32 %c, i32 poison, i1 false, i1 true)
  ret void
}
