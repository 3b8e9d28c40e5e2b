// Division and square root in double precision are correctly rounded.
// HOST: quotients 4x32 doubles:128 doubles:128
kernel void quotients(global double *a, global double *b) {
  uint i = __builtin_amdgcn_workgroup_id_x() * 32 + __builtin_amdgcn_workitem_id_x();
  a[i] /= b[i];
  b[i] = __builtin_sqrt(b[i]);
}
