; cpus: gfx1101
; triple: amdgcn-amd-amdpal
; What only gfx11 has, or has in another form.

define amdgpu_ps void @signed_4(i32 %a, i32 %b, i32 %c, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.sdot4(i32 %a, i32 %b, i32 %c, i1 false)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @signed_8(i32 %a, i32 %b, i32 %c, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.sdot8(i32 %a, i32 %b, i32 %c, i1 true)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @unsigned_4(i32 %a, i32 %b, i32 %c, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.udot4(i32 %a, i32 %b, i32 %c, i1 true)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @mixed_4(i32 %a, i32 %b, i32 %c, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.sudot4(i1 true, i32 %a, i1 false, i32 %b, i32 %c, i1 true)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @mixed_8(i32 %a, i32 %b, i32 %c, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.sudot8(i1 false, i32 %a, i1 true, i32 %b, i32 %c, i1 false)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @halves(<2 x half> %a, <2 x half> %b, float %c, ptr addrspace(1) %out) {
  %result = call float @llvm.amdgcn.fdot2(<2 x half> %a, <2 x half> %b, float %c, i1 false)
  store float %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @other_half(i32 %a, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.permlane64(i32 %a)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @message(ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.s.sendmsg.rtn(i32 128)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @long_message(ptr addrspace(1) %out) {
  %result = call i64 @llvm.amdgcn.s.sendmsg.rtn(i32 131)
  store i64 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @cycles(ptr addrspace(1) %out) {
  %result = call i64 @llvm.readcyclecounter()
  store i64 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @time(ptr addrspace(1) %out) {
  %result = call i64 @llvm.readsteadycounter()
  store i64 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @legacy_fma(float %a, float %b, float %c, ptr addrspace(1) %out) {
  %result = call float @llvm.amdgcn.fma.legacy(float %a, float %b, float %c)
  store float %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @direct(i32 inreg %a, ptr addrspace(1) %out) {
  %result = call float @llvm.amdgcn.lds.direct.load(i32 %a)
  store float %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @first_half(float %a, float %b, float %c, ptr addrspace(1) %out) {
  %result = call float @llvm.amdgcn.interp.inreg.p10.f16(float %a, float %b, float %c, i1 true)
  store float %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @second_half(float %a, float %b, float %c, ptr addrspace(1) %out) {
  %result = call half @llvm.amdgcn.interp.inreg.p2.f16(float %a, float %b, float %c, i1 false)
  store half %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @export_row(i32 %a, i32 %row) {
  call void @llvm.amdgcn.s.wait.event.export.ready()
  call void @llvm.amdgcn.exp.row.i32(i32 12, i32 1, i32 %a, i32 %a, i32 %a, i32 %a, i1 true, i32 %row)
  ret void
}

define amdgpu_ps half @half_results(<2 x half> %a, <2 x half> %b, float %c, float %d) {
  %first = call float @llvm.amdgcn.interp.p10.rtz.f16(float %c, float %d, float %c, i1 true)
  %second = call half @llvm.amdgcn.interp.p2.rtz.f16(float %c, float %d, float %first, i1 true)
  %r = call half @llvm.amdgcn.fdot2.f16.f16(<2 x half> %a, <2 x half> %b, half %second)
  ret half %r
}
