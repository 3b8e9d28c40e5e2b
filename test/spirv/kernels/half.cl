// RUN: python3 -B %root/test/tools/spirv.py %s
// Arithmetic in half precision.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF
kernel void run(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  half a = in[id] & 255, b = (half)(in[id] >> 28) - 3.5h;
  half2 pair = (half2)(a, b) * (half2)(0.5h, 2.0h);
  out[id] = as_uint(pair.yx + a);
  ((global half *)out)[128 + id] = a > b ? a / b : -b;
  out[128 + id] = as_uint((float)a * b) + as_ushort(b);
}
