// RUN: python3 -B %root/test/tools/spirv.py %s --no-run
// CHECK-NOT: convert_half
// CHECK: OpDecorate [[HALVES:%[0-9]+]] FPRoundingMode RTZ
// CHECK: [[HALVES]] = OpFConvert %v4half
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void run(global half4 *out, global const float4 *in) { *out = convert_half4_rtz(*in); }
