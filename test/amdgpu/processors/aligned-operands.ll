; cpus: gfx90a
; triple: amdgcn-amd-amdpal
; Operands of one word that must still be in an even register.

define amdgpu_gfx float @image(i32 %unused, i32 %x, <8 x i32> inreg %image, <4 x i32> inreg %sampler) {
  %s = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 2)
  %r = call float @llvm.amdgcn.image.sample.1d(i32 1, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 true, i32 0, i32 0)
  %old = call i32 @llvm.amdgcn.image.atomic.add.1d(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret float %r
}

define amdgpu_gfx void @wave_sync(i32 %unused, i32 %count) {
  call void @llvm.amdgcn.ds.gws.init(i32 %count, i32 1)
  ret void
}
