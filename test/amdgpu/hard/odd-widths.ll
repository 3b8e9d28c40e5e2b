; cpus: gfx803 gfx900 gfx1030 gfx1030+wave64 gfx1101
; triple: amdgcn-amd-amdhsa
; Widths that fall between the ones that have instructions.

define i1 @compare_48(i48 %a, i48 %b) {
  %r = icmp sgt i48 %a, %b
  ret i1 %r
}

define i100 @funnel_100(i100 %a, i100 %b, i100 %amount) {
  %r = call i100 @llvm.fshl(i100 %a, i100 %b, i100 %amount)
  ret i100 %r
}

define i128 @saturate_to_128(double %a) {
  %r = call i128 @llvm.fptosi.sat(double %a)
  ret i128 %r
}

define i77 @saturate_to_77(half %a) {
  %r = call i77 @llvm.fptoui.sat(half %a)
  ret i77 %r
}

define i1 @overflow_200(i200 %a, i200 %b) {
  %both = call {i200, i1} @llvm.smul.with.overflow(i200 %a, i200 %b)
  %r = extractvalue {i200, i1} %both, 1
  ret i1 %r
}

define half @divide_halves(half %a, half %b) {
  %r = fdiv half %a, %b
  ret half %r
}

define i32 @known_to_be_valid(ptr addrspace(5) nonnull %private, ptr nonnull %flat) {
  %as_flat = addrspacecast ptr addrspace(5) %private to ptr
  %as_local = addrspacecast ptr %flat to ptr addrspace(3)
  %value = load volatile i32, ptr %as_flat
  store volatile i32 %value, ptr addrspace(3) %as_local
  ret i32 %value
}
