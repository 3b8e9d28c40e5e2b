; triple: amdgcn-amd-amdhsa
; cpus: gfx900 gfx90a gfx1101
; Each value passes unchanged through an empty assembly statement.
define void @half(ptr addrspace(1) %p, half inreg %a) {
  %r = call half asm "; $0 $1", "=v,0"(half %a)
  store half %r, ptr addrspace(1) %p
  ret void
}
define void @short(ptr addrspace(1) %p, i16 inreg %a) {
  %r = call i16 asm "; $0 $1", "=v,0"(i16 %a)
  store i16 %r, ptr addrspace(1) %p
  ret void
}
define void @halves(ptr addrspace(1) %p, <2 x half> inreg %a) {
  %r = call <2 x half> asm "; $0 $1", "=v,0"(<2 x half> %a)
  store <2 x half> %r, ptr addrspace(1) %p
  ret void
}
define void @scalar_short(ptr addrspace(1) %p, i16 inreg %a) {
  %r = call i16 asm "; $0 $1", "=s,0"(i16 %a)
  store i16 %r, ptr addrspace(1) %p
  ret void
}
define void @word(ptr addrspace(1) %p, float inreg %a) {
  %r = call float asm "; $0 $1", "=v,0"(float %a)
  store float %r, ptr addrspace(1) %p
  ret void
}
define void @pair(ptr addrspace(1) %p, double inreg %a) {
  %r = call double asm "; $0 $1", "=v,0"(double %a)
  store double %r, ptr addrspace(1) %p
  ret void
}
define void @three(ptr addrspace(1) %p, <3 x i32> inreg %a) {
  %r = call <3 x i32> asm "; $0 $1", "=v,0"(<3 x i32> %a)
  store <3 x i32> %r, ptr addrspace(1) %p
  ret void
}
define void @quad(ptr addrspace(1) %p, <4 x i32> inreg %a) {
  %r = call <4 x i32> asm "; $0 $1", "=v,0"(<4 x i32> %a)
  store <4 x i32> %r, ptr addrspace(1) %p
  ret void
}
define void @eight(ptr addrspace(1) %p, <8 x float> inreg %a) {
  %r = call <8 x float> asm "; $0 $1", "=v,0"(<8 x float> %a)
  store <8 x float> %r, ptr addrspace(1) %p
  ret void
}
define void @descriptor(ptr addrspace(1) %p, <4 x i32> inreg %a) {
  %r = call <4 x i32> asm "; $0 $1", "=s,0"(<4 x i32> %a)
  store <4 x i32> %r, ptr addrspace(1) %p
  ret void
}
define void @any(ptr addrspace(1) %p, i32 inreg %a) {
  %r = call i32 asm "; $0 $1", "=r,0"(i32 %a)
  store i32 %r, ptr addrspace(1) %p
  ret void
}
define void @pointer(ptr addrspace(1) %p, ptr addrspace(1) inreg %a) {
  %r = call ptr addrspace(1) asm "; $0 $1", "=s,0"(ptr addrspace(1) %a)
  store ptr addrspace(1) %r, ptr addrspace(1) %p
  ret void
}
