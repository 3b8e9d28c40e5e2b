; What the system allows: Mesa's local memory can lie only at 0, and HSA lets any access be unaligned.
; RUN: mesa='-mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1030'
; RUN: llc $mesa -global-isel -stop-before=legalizer %s -o in.mir
; RUN: weir $mesa in.mir -o out.mir
; RUN: weir-sim $mesa --compare in.mir out.mir
; RUN: FileCheck %s --check-prefix=MESA < out.mir
; RUN: sed '/^define amdgpu_cs/,/^}/d' %s > hsa.ll
; RUN: hsa='-mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030'
; RUN: llc $hsa -global-isel -stop-before=legalizer hsa.ll -o in.mir
; RUN: weir $hsa in.mir -o out.mir
; RUN: weir-sim $hsa --compare in.mir out.mir
; RUN: FileCheck %s --check-prefix=HSA < out.mir

@all = external addrspace(3) global [1024 x i8], align 65536

; MESA-LABEL: name: whole_memory
; MESA-NOT: abs32
; MESA: DS_WRITE_B32
define amdgpu_cs void @whole_memory(i32 %offset) {
  %place = getelementptr i8, ptr addrspace(3) @all, i32 %offset
  store i32 1, ptr addrspace(3) %place
  ret void
}

; MESA-LABEL: name: unaligned
; MESA: FLAT_LOAD_USHORT
; HSA-LABEL: name: unaligned
; HSA: FLAT_LOAD_DWORDX2
; HSA-COUNT-2: BUFFER_STORE_DWORD
define void @unaligned(ptr %from, ptr addrspace(5) %to) {
  %shorts = load <4 x i16>, ptr %from, align 2
  store <4 x i16> %shorts, ptr addrspace(5) %to, align 2
  ret void
}
