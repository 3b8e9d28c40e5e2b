; Work on 64 bits that needs only one word, and addresses.
; RUN: for cpu in gfx803 gfx900 gfx942 gfx1101 gfx1201 gfx1030; do
; RUN:   target="-mtriple=amdgcn-amd-amdpal -mcpu=$cpu"
; RUN:   llc $target -global-isel -stop-before=legalizer %s -o in.mir
; RUN:   weir $target in.mir -o $cpu.mir
; RUN:   weir-sim $target --runs=40 --compare in.mir $cpu.mir
; RUN:   llc $target -global-isel -start-after=instruction-select -verify-machineinstrs -filetype=null $cpu.mir
; RUN: done
; RUN: FileCheck %s < gfx1030.mir

; CHECK-LABEL: name: small_index{{$}}
; CHECK-NOT: _B64
; CHECK: V_LSHLREV_B32
; CHECK: GLOBAL_LOAD_DWORD_SADDR
define amdgpu_ps float @small_index(ptr addrspace(1) inreg %table, i8 %byte) {
  %index = zext i8 %byte to i64
  %place = getelementptr float, ptr addrspace(1) %table, i64 %index
  %r = load float, ptr addrspace(1) %place
  ret float %r
}

; CHECK-LABEL: name: elements{{$}}
; CHECK: V_MAD_U64_U32_e64 %{{[0-9]+}}, 4,
; CHECK: V_MAD_I64_I32_e64 %{{[0-9]+}}, 8,
; CHECK-NOT: V_ADD
define void @elements(ptr addrspace(1) %from, ptr addrspace(1) %to, i32 %i, i32 %j) {
  %unsigned = zext i32 %i to i64
  %source = getelementptr i32, ptr addrspace(1) %from, i64 %unsigned
  %value = load i32, ptr addrspace(1) %source
  %signed = sext i32 %j to i64
  %destination = getelementptr i64, ptr addrspace(1) %to, i64 %signed
  store i32 %value, ptr addrspace(1) %destination
  ret void
}

; CHECK-LABEL: name: wide_index{{$}}
; CHECK-NOT: V_MAD
; CHECK: V_LSHLREV_B64
define ptr addrspace(1) @wide_index(ptr addrspace(1) %base, i64 %i) {
  %r = getelementptr i32, ptr addrspace(1) %base, i64 %i
  ret ptr addrspace(1) %r
}

@first = internal addrspace(3) global [64 x i32] poison, !absolute_symbol !0
@second = internal addrspace(3) global [64 x [4 x i32]] poison, !absolute_symbol !1

; CHECK-LABEL: name: local_arrays{{$}}
; CHECK-NOT: V_ADD_U32
; CHECK: DS_WRITE_B32{{.*}}, 0, 0, implicit
; CHECK: V_LSHL_ADD_U32
; CHECK-NOT: V_ADD_U32
; CHECK: DS_WRITE_B32{{.*}}, 256, 0, implicit
define amdgpu_cs void @local_arrays(i32 %i, i32 %j) {
  %a = getelementptr i32, ptr addrspace(3) @first, i32 %i
  store volatile i32 1, ptr addrspace(3) %a
  %b = getelementptr [4 x i32], ptr addrspace(3) @second, i32 %i, i32 %j
  store volatile i32 2, ptr addrspace(3) %b
  ret void
}

; CHECK-LABEL: name: odd_element{{$}}
; CHECK-NOT: V_OR
; CHECK: DS_READ_B32{{.*}}, 260, 0, implicit
define amdgpu_cs float @odd_element(i32 %i) {
  %even = shl i32 %i, 1
  %odd = or i32 %even, 1
  %place = getelementptr float, ptr addrspace(3) @second, i32 %odd
  %r = load float, ptr addrspace(3) %place
  ret float %r
}

; CHECK-LABEL: name: buffer_fields{{$}}
; CHECK: BUFFER_LOAD_DWORD_OFFEN {{.*}}, 0, 16, 0, 0,
; CHECK: V_OR_B32_e64 %{{[0-9]+}}, 48,
define amdgpu_ps float @buffer_fields(<4 x i32> inreg %buffer, i32 %i) {
  %record = shl i32 %i, 5
  %field = or i32 %record, 16
  %a = call float @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %field, i32 0, i32 0)
  %overlapping = or i32 %record, 48
  %b = call float @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %overlapping, i32 0, i32 0)
  %r = fadd float %a, %b
  ret float %r
}

; A base that may lie outside the object could be in another memory's window.
; CHECK-LABEL: name: flat_fields{{$}}
; CHECK: FLAT_LOAD_DWORD %{{[0-9]+}}, 40, 0,
; CHECK: FLAT_STORE_DWORD %{{[0-9]+}}, %{{[0-9]+}}, 0, 0,
define void @flat_fields(ptr %a, ptr %b) {
  %from = getelementptr inbounds i8, ptr %a, i64 40
  %value = load i32, ptr %from
  %to = getelementptr i8, ptr %b, i64 40
  store i32 %value, ptr %to
  ret void
}

; CHECK-LABEL: name: three_elements{{$}}
; CHECK: S_LOAD_DWORDX4
; CHECK: GLOBAL_LOAD_DWORDX2
; CHECK: GLOBAL_LOAD_USHORT
define amdgpu_ps void @three_elements(ptr addrspace(4) inreg %words, ptr addrspace(1) %halves, ptr addrspace(1) %out,
                                      ptr addrspace(1) %unaligned) {
  %a = load <3 x i32>, ptr addrspace(4) %words, align 16
  store volatile <3 x i32> %a, ptr addrspace(1) %out
  %b = load <3 x half>, ptr addrspace(1) %halves, align 8
  store volatile <3 x half> %b, ptr addrspace(1) %out
  %c = load <3 x half>, ptr addrspace(1) %unaligned, align 4
  store volatile <3 x half> %c, ptr addrspace(1) %halves
  ret void
}

; CHECK-LABEL: name: small_sum{{$}}
; CHECK-NOT: _B64
; CHECK: V_LSHRREV_B32
; CHECK: V_ADD_U32
; CHECK-NOT: V_ADDC
define i64 @small_sum(i32 %a, i16 %b) {
  %x = zext i32 %a to i64
  %half = lshr i64 %x, 2
  %y = zext i16 %b to i64
  %r = add i64 %half, %y
  ret i64 %r
}

; CHECK-LABEL: name: next_exponent{{$}}
; CHECK: V_ADD_U32_e64 %{{[0-9]+}}, 1048576,
; CHECK-NOT: V_ADDC
define i64 @next_exponent(i64 %bits) {
  %r = add i64 %bits, u0x10000000000000
  ret i64 %r
}

; CHECK-LABEL: name: upper_words{{$}}
; CHECK: V_CMP_LT_I32
; CHECK: V_CMP_GT_U32
; CHECK: V_CMP_GT_U64
define i1 @upper_words(i64 %a, i64 %b, i64 %c) {
  %negative = icmp slt i64 %a, 0
  %large = icmp ugt i64 %b, u0x7fefffffffffffff
  %nan = icmp ugt i64 %c, u0x7ff0000000000000
  %either = xor i1 %negative, %large
  %r = xor i1 %either, %nan
  ret i1 %r
}

; CHECK-LABEL: name: lower_words{{$}}
; CHECK-NOT: V_
; CHECK: S_CMP_LT_U32
define amdgpu_ps i32 @lower_words(i32 inreg %a, i32 inreg %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %less = icmp slt i64 %x, %y
  %r = select i1 %less, i32 %a, i32 7
  ret i32 %r
}

; CHECK-LABEL: name: narrow_to_float{{$}}
; CHECK: V_CVT_F32_I32
; CHECK-NOT: V_
define float @narrow_to_float(i32 %a) {
  %x = sext i32 %a to i64
  %r = sitofp i64 %x to float
  ret float %r
}

; The upper word is the sign of some other number.
; CHECK-LABEL: name: foreign_sign{{$}}
; CHECK-NOT: V_MAD_I64_I32
; CHECK: V_MAD_U64_U32
define i64 @foreign_sign(i32 %a, i32 %b, i32 %c) {
  %sign = ashr i32 %b, 31
  %low = insertelement <2 x i32> poison, i32 %a, i32 0
  %both = insertelement <2 x i32> %low, i32 %sign, i32 1
  %x = bitcast <2 x i32> %both to i64
  %y = sext i32 %c to i64
  %r = mul i64 %x, %y
  ret i64 %r
}

; CHECK-LABEL: name: double_to_long{{$}}
; CHECK-NOT: V_XOR
; CHECK: V_CVT_I32_F64
; CHECK-NOT: V_XOR
define i64 @double_to_long(double %a) {
  %r = fptosi double %a to i64
  ret i64 %r
}

!0 = !{i32 0, i32 1}
!1 = !{i32 256, i32 257}
