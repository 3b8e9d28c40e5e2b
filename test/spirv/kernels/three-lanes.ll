; RUN: python3 -B %root/test/tools/spirv.py %s
; Vectors of three small elements, which no integer type of SPIR-V is the size of, and a shift wider than any.
target triple = "spirv64"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr i64, ptr addrspace(1) %in, i64 %id
  %to = getelementptr [2 x i64], ptr addrspace(1) %out, i64 %id
  %shorts = load <3 x i16>, ptr addrspace(1) %from, align 8
  %bits = bitcast <3 x i16> %shorts to i48
  %long = zext i48 %bits to i64
  %low = trunc i64 %long to i24
  %bytes = bitcast i24 %low to <3 x i8>
  %byte = extractelement <3 x i8> %bytes, i32 2
  %amount = and i8 %byte, 31
  %wide = zext i64 %long to i72
  %by = zext i8 %amount to i72
  %shifted = shl i72 %wide, %by
  %top = lshr i72 %shifted, 8
  %result = trunc i72 %top to i64
  store i64 %result, ptr addrspace(1) %to
  ret void
}
