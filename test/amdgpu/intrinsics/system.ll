; cpus: gfx803 gfx900 gfx1030
; triple: amdgcn-amd-amdpal
; Timers, hardware registers, caches, scheduling hints and the global wave sync.

define amdgpu_ps void @cycles(ptr addrspace(1) %out) {
  %result = call i64 @llvm.amdgcn.s.memtime()
  store i64 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @time(ptr addrspace(1) %out) {
  %result = call i64 @llvm.amdgcn.s.memrealtime()
  store i64 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @counter(ptr addrspace(1) %out) {
  %result = call i64 @llvm.readcyclecounter()
  store i64 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @steady(ptr addrspace(1) %out) {
  %result = call i64 @llvm.readsteadycounter()
  store i64 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @get(ptr addrspace(1) %out) {
  %result = call i32 @llvm.amdgcn.s.getreg(i32 63492)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @set(i32 inreg %a) {
  call void @llvm.amdgcn.s.setreg(i32 6146, i32 %a)
  ret void
}

define amdgpu_ps void @here(ptr addrspace(1) %out) {
  %result = call i64 @llvm.amdgcn.s.getpc()
  store i64 %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @invalidate() {
  call void @llvm.amdgcn.s.dcache.inv()
  ret void
}

define amdgpu_ps void @write_back() {
  call void @llvm.amdgcn.s.dcache.wb()
  ret void
}

define amdgpu_ps void @order() {
  call void @llvm.amdgcn.sched.barrier(i32 0)
  ret void
}

define amdgpu_ps void @group() {
  call void @llvm.amdgcn.sched.group.barrier(i32 2, i32 1, i32 0)
  ret void
}

define amdgpu_ps void @trace(i32 inreg %a) {
  call void @llvm.amdgcn.s.ttracedata(i32 %a)
  ret void
}

define amdgpu_ps void @sync_start(i32 %a, i32 inreg %b) {
  call void @llvm.amdgcn.ds.gws.init(i32 %a, i32 %b)
  ret void
}

define amdgpu_ps void @sync(i32 %a) {
  call void @llvm.amdgcn.ds.gws.barrier(i32 %a, i32 3)
  ret void
}

define amdgpu_ps void @release(i32 inreg %a) {
  call void @llvm.amdgcn.ds.gws.sema.v(i32 %a)
  ret void
}

define amdgpu_ps void @compressed(<2 x half> %a, <2 x half> %b) {
  call void @llvm.amdgcn.exp.compr(i32 0, i32 15, <2 x half> %a, <2 x half> %b, i1 true, i1 true)
  ret void
}
