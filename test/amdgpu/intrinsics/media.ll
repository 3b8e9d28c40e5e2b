; cpus: gfx803 gfx900 gfx1030 gfx1030+wave64 gfx1101
; triple: amdgcn-amd-amdpal
; Byte and half operations, packing conversions, cube maps and range reduction.

define amdgpu_ps void @cubeid(float %a, float %b, float %c, ptr addrspace(1) %out) {
  %result = call float @llvm.amdgcn.cubeid(float %a, float %b, float %c)
  store float %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @cubema(float %a, float %b, float %c, ptr addrspace(1) %out) {
  %result = call float @llvm.amdgcn.cubema(float %a, float %b, float %c)
  store float %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @cubesc(float %a, float %b, float %c, ptr addrspace(1) %out) {
  %result = call float @llvm.amdgcn.cubesc(float %a, float %b, float %c)
  store float %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @cubetc(float %a, float inreg %b, float inreg %c, ptr addrspace(1) %out) {
  %result = call float @llvm.amdgcn.cubetc(float %a, float %b, float %c)
  store float %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @pkrtz(float %a, float %b, ptr addrspace(1) %out) {
  %result = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %a, float %b)
  store <2 x half> %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @pknorm_signed(float %a, float %b, ptr addrspace(1) %out) {
  %result = call <2 x i16> @llvm.amdgcn.cvt.pknorm.i16(float %a, float %b)
  store <2 x i16> %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @pknorm_unsigned(float %a, float %b, ptr addrspace(1) %out) {
  %result = call <2 x i16> @llvm.amdgcn.cvt.pknorm.u16(float %a, float %b)
  store <2 x i16> %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @pack_signed(i32 %a, i32 %b, ptr addrspace(1) %out) {
  %result = call <2 x i16> @llvm.amdgcn.cvt.pk.i16(i32 %a, i32 %b)
  store <2 x i16> %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @pack_unsigned(i32 %a, i32 %b, ptr addrspace(1) %out) {
  %result = call <2 x i16> @llvm.amdgcn.cvt.pk.u16(i32 %a, i32 %b)
  store <2 x i16> %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @pack_byte(float %a, i32 %b, i32 %c, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.cvt.pk.u8.f32(float %a, i32 %b, i32 %c)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @nibble(i32 %a, ptr addrspace(1) %out) {
  %result = call float @llvm.amdgcn.cvt.off.f32.i4(i32 %a)
  store float %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @lerp(i32 %a, i32 %b, i32 %c, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.lerp(i32 %a, i32 %b, i32 %c)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @alignbyte(i32 %a, i32 %b, i32 %c, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.alignbyte(i32 %a, i32 %b, i32 %c)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @sad_u8(i32 %a, i32 %b, i32 %c, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.sad.u8(i32 %a, i32 %b, i32 %c)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @sad_hi_u8(i32 %a, i32 %b, i32 %c, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.sad.hi.u8(i32 %a, i32 %b, i32 %c)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @sad_u16(i32 %a, i32 %b, i32 %c, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.sad.u16(i32 %a, i32 %b, i32 %c)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @msad(i32 %a, i32 %b, i32 %c, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.msad.u8(i32 %a, i32 %b, i32 %c)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @qsad(i64 %a, i32 %b, i64 %c, ptr addrspace(1) %out) {
  %result = call i64 @llvm.amdgcn.qsad.pk.u16.u8(i64 %a, i32 %b, i64 %c)
  store i64 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @mqsad(i64 %a, i32 %b, i64 %c, ptr addrspace(1) %out) {
  %result = call i64 @llvm.amdgcn.mqsad.pk.u16.u8(i64 %a, i32 %b, i64 %c)
  store i64 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @mqsad_words(i64 %a, i32 %b, <4 x i32> %c, ptr addrspace(1) %out) {
  %result = call <4 x i32> @llvm.amdgcn.mqsad.u32.u8(i64 %a, i32 %b, <4 x i32> %c)
  store <4 x i32> %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @sign_bits(i32 %a, ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.sffbh(i32 %a)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @trig_preop(double %a, i32 %b, ptr addrspace(1) %out) {
  %result = call double @llvm.amdgcn.trig.preop(double %a, i32 %b)
  store double %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @rsq_clamp(float %a, ptr addrspace(1) %out) {
  %result = call float @llvm.amdgcn.rsq.clamp(float %a)
  store float %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @fixup_half(half %a, half %b, half %c, ptr addrspace(1) %out) {
  %result = call half @llvm.amdgcn.div.fixup(half %a, half %b, half %c)
  store half %result, ptr addrspace(1) %out
  ret void
}
