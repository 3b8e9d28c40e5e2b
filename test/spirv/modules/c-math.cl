// RUN: python3 -B %root/test/tools/spirv.py %s --no-run
// C's functions arrive as generic operations, where OpenCL's arrive as extended instructions.
// CHECK: OpExtInst %float {{%[0-9]+}} tan %
// CHECK: OpExtInst %float {{%[0-9]+}} acos %
// CHECK: OpExtInst %float {{%[0-9]+}} atan2 %
// CHECK: OpExtInst %double {{%[0-9]+}} sinh %
// CHECK: OpExtInst %float {{%[0-9]+}} trunc %
kernel void run(global float *f, global double *d) {
  float whole;
  f[0] = __builtin_tanf(f[0]);
  f[1] = __builtin_acosf(f[1]);
  f[2] = __builtin_atan2f(f[2], f[3]);
  d[0] = __builtin_sinh(d[0]);
  f[4] = __builtin_modff(f[4], &whole) * whole;
}
