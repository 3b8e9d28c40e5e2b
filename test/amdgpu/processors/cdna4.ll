; cpus: gfx950
; triple: amdgcn-amd-amdpal
; What CDNA 4 adds.

define amdgpu_gfx <16 x float> @deep(<8 x half> %a, <16 x half> %b, <16 x float> %c, i32 %index) {
  %r = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x16.f16(<8 x half> %a, <8 x half> %a, <16 x float> %c, i32 0, i32 0, i32 0)
  %s = call <16 x float> @llvm.amdgcn.smfmac.f32.32x32x32.f16(<8 x half> %a, <16 x half> %b, <16 x float> %r, i32 %index, i32 0, i32 1)
  ret <16 x float> %s
}

define amdgpu_gfx <4 x i32> @deep_bytes(<4 x i32> %a, <4 x i32> %c, i64 %eight) {
  %r = call <4 x i32> @llvm.amdgcn.mfma.i32.16x16x64.i8(<4 x i32> %a, <4 x i32> %a, <4 x i32> %c, i32 0, i32 0, i32 0)
  %s = call <4 x i32> @llvm.amdgcn.mfma.i32.16x16x32.i8(i64 %eight, i64 %eight, <4 x i32> %r, i32 0, i32 0, i32 0)
  ret <4 x i32> %s
}

define amdgpu_gfx <4 x float> @scaled(<8 x i32> %a, <6 x i32> %b, <4 x float> %c, i32 %x, i32 %y) {
  %r = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4(<8 x i32> %a, <6 x i32> %b, <4 x float> %c, i32 1, i32 2, i32 1, i32 %x, i32 2, i32 %y)
  ret <4 x float> %r
}

define amdgpu_gfx <16 x float> @scaled_large(<4 x i32> %a, <8 x i32> %b, <16 x float> %c, i32 %x) {
  %r = call <16 x float> @llvm.amdgcn.mfma.scale.f32.32x32x64.f8f6f4(<4 x i32> %a, <8 x i32> %b, <16 x float> %c, i32 4, i32 0, i32 3, i32 %x, i32 0, i32 %x)
  ret <16 x float> %r
}

define amdgpu_gfx i32 @bits(i32 %x, i32 %y, i16 %z) {
  %rows = call { i32, i32 } @llvm.amdgcn.permlane16.swap(i32 %x, i32 %y, i1 true, i1 false)
  %halves = call { i32, i32 } @llvm.amdgcn.permlane32.swap(i32 %x, i32 %y, i1 false, i1 true)
  %a = extractvalue { i32, i32 } %rows, 0
  %b = extractvalue { i32, i32 } %halves, 1
  %random = call i32 @llvm.amdgcn.prng.b32(i32 %x)
  %r = call i32 @llvm.amdgcn.bitop3(i32 %a, i32 %b, i32 %random, i32 202)
  ret i32 %r
}

define amdgpu_gfx <4 x half> @local(ptr addrspace(1) %p, ptr addrspace(3) inreg %base, ptr addrspace(3) %own) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %p, ptr addrspace(3) %base, i32 16, i32 0, i32 0)
  %q = getelementptr i8, ptr addrspace(3) %own, i32 64
  %r = call <4 x half> @llvm.amdgcn.ds.read.tr16.b64(ptr addrspace(3) %q)
  ret <4 x half> %r
}
