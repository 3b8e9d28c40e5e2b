; cpus: gfx900 gfx1030
; triple: amdgcn-amd-amdpal
; level: -O0
; Every lane stores the loaded bit. The phi is uniform, but each side makes it a mask for its own lanes alone.
define amdgpu_cs void @f(ptr addrspace(4) inreg %in, float %x, ptr addrspace(1) %out) {
  %byte = load i8, ptr addrspace(4) %in
  %bit = trunc i8 %byte to i1
  %small = fcmp ule float %x, 1.0
  br i1 %small, label %one, label %other
one:
  %same = select i1 %small, i1 %bit, i1 %bit
  br label %join
other:
  br label %join
join:
  %flag = phi i1 [ %same, %one ], [ %bit, %other ]
  store i1 %flag, ptr addrspace(1) %out
  ret void
}
