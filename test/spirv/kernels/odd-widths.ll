; RUN: python3 -B %root/test/tools/spirv.py %s
; Integers of odd widths, whose types LLVM rounds up without regard for the bits above them.
target triple = "spirv64"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i64 %id
  %to = getelementptr <4 x i32>, ptr addrspace(1) %out, i64 %id
  %x = load i32, ptr addrspace(1) %from
  %short = trunc i32 %x to i24
  %loaded = load i24, ptr addrspace(1) %in, align 1
  %sum = add i24 %short, %loaded
  %less = icmp slt i24 %sum, -5
  %shifted = ashr i24 %sum, 3
  %chosen = select i1 %less, i24 %shifted, i24 -77
  store i24 %chosen, ptr addrspace(1) %to, align 1
  %long = load i48, ptr addrspace(1) %from, align 2
  %third = udiv i48 %long, 3
  %signed = sext i24 %sum to i48
  %mixed = sub i48 %third, %signed
  %wide = zext i48 %mixed to i65
  %square = mul i65 %wide, %wide
  %top = lshr i65 %square, 33
  %word = trunc i65 %top to i32
  %second = getelementptr i32, ptr addrspace(1) %to, i64 1
  store i32 %word, ptr addrspace(1) %second
  %bytes = bitcast i32 %x to <4 x i8>
  %signs = icmp slt <4 x i8> %bytes, zeroinitializer
  %mask = bitcast <4 x i1> %signs to i4
  %extended = sext i4 %mask to i32
  %few = trunc i32 %x to i3
  %last = getelementptr i32, ptr addrspace(1) %to, i64 2
  switch i3 %few, label %done [i3 -1, label %keep
                               i3 2, label %keep]
keep:
  store i32 %extended, ptr addrspace(1) %last
  br label %done
done:
  ret void
}
