// RUN: python3 -B %root/test/tools/spirv.py %s --no-run
// CHECK-DAG: OpCapability ImageBasic
// CHECK-DAG: OpCapability LiteralSampler
// CHECK: OpImageSampleExplicitLod
// CHECK: OpImageWrite
// OpenCL's first format is 0x10d0 and its first order 0x10b0, where SPIR-V's are 0.
// CHECK: [[FORMAT:%[0-9]+]] = OpImageQueryFormat
// CHECK: OpIAdd %uint [[FORMAT]] %uint_4304
// CHECK: [[ORDER:%[0-9]+]] = OpImageQueryOrder
// CHECK: OpIAdd %uint [[ORDER]] %uint_4272
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void run(read_only image2d_t from, write_only image2d_t to, sampler_t given, global int *out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, at, read_imagef(from, nearest, at) + read_imagef(from, given, (float2)0.5f) * get_image_width(from));
  out[0] = get_image_channel_data_type(from);
  out[1] = get_image_channel_order(from);
}
