; cpus: generic
; triple: aarch64-linux-gnu
; Shifts and counts of many words, the last of which is not full.

define void @shl(ptr %p, i32 %n) {
  %a = load i328, ptr %p
  %short = urem i32 %n, 328
  %by = zext i32 %short to i328
  %r = shl i328 %a, %by
  store i328 %r, ptr %p
  ret void
}

define void @lshr(ptr %p, i32 %n) {
  %a = load i328, ptr %p
  %short = urem i32 %n, 328
  %by = zext i32 %short to i328
  %r = lshr i328 %a, %by
  store i328 %r, ptr %p
  ret void
}

define void @ashr(ptr %p, i32 %n) {
  %a = load i328, ptr %p
  %short = urem i32 %n, 328
  %by = zext i32 %short to i328
  %r = ashr i328 %a, %by
  store i328 %r, ptr %p
  ret void
}

define void @ctlz(ptr %p, i32 %n) {
  %a = load i328, ptr %p
  %short = urem i32 %n, 328
  %by = zext i32 %short to i328
  %moved = lshr i328 %a, %by
  %r = call i328 @llvm.ctlz(i328 %moved, i1 false)
  store i328 %r, ptr %p
  ret void
}

define void @cttz(ptr %p, i32 %n) {
  %a = load i328, ptr %p
  %short = urem i32 %n, 328
  %by = zext i32 %short to i328
  %moved = shl i328 %a, %by
  %r = call i328 @llvm.cttz(i328 %moved, i1 false)
  store i328 %r, ptr %p
  ret void
}
