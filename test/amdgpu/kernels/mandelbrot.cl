// Escape counts: a loop that lanes leave at different times.
// HOST: mandelbrot 2x32 zeros:32 i32:64 f32:0.043 i32:40
#define LID __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define GID (GROUP * __builtin_amdgcn_workgroup_size_x() + LID)

kernel void mandelbrot(global ushort *out, int width, float step, int limit) {
  int px = GID, py = __builtin_amdgcn_workgroup_id_y(), n = 0;
  float cx = px * step - 2, cy = py * step - 1, x = 0, y = 0;
  for (; n < limit && x * x + y * y < 4; n++) {
    float t = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = t;
  }
  out[py * width + px] = n;
}
