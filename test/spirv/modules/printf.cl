// RUN: python3 -B %root/test/tools/spirv.py %s --no-run
// CHECK: Version: 1.0
// CHECK: OpExtInst %uint {{%[0-9]+}} printf {{%[0-9]+$}}
// CHECK: OpExtInst %uint {{%[0-9]+}} printf {{(%[^ ]+ ){4}%[^ ]+$}}
kernel void run(global int *out, float4 v) {
  printf("start\n");
  out[0] = printf("%d %s %v4hlf %p\n", out[1], "text", v, out);
}
