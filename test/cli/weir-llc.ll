; weir-llc takes IR or bitcode to an object or to assembly, with flags for both runs of llc, and SPIR-V to a module.
; RUN: weir-llc -mtriple=aarch64-linux-gnu -O2 -relocation-model=pic -filetype=asm %s -o - | FileCheck %s
; RUN: llvm-as %s -o 'in put.bc' && weir-llc -mtriple amdgcn-amd-amdhsa -mcpu=gfx1030 --stats 'in put.bc' -o out.o 2> log
; RUN: grep 'amdgpu/integers.wtd' log && llvm-objdump -d out.o | grep v_add_nc_u32
; RUN: echo 'target triple = "spirv64" define spir_kernel void @k() { ret void }' | weir-llc - -o k.spv && spirv-val k.spv
; RUN: echo old > out.o && exits 1 weir-llc -mtriple=x86_64 %s -o out.o | grep "no target for 'x86_64'" && grep old out.o
; RUN: chmod 640 out.o && ln -s out.o link.o && weir-llc -mtriple=aarch64-linux-gnu %s -o link.o
; RUN: test -L link.o && test "$(stat -c %a out.o)" = 640 && llvm-objdump -d out.o | grep add
; RUN: weir-llc -mtriple=aarch64_be-linux-gnu -global-isel-abort=0 -filetype=asm %s -o - | grep 'add.*#7'
; RUN: exits 2 weir-llc %s | grep "no output is given"
; RUN: LLC=true exits 1 weir-llc %s -o out.o | grep "is not LLVM 22's llc"

; CHECK: :got:other
@other = external global i32
define i32 @sum(i32 %a, ptr %place) {
  store ptr @other, ptr %place
  %sum = add i32 %a, 7
  ret i32 %sum
}
