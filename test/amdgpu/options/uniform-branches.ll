; llc leaves each of these branches unstructured, because it knows that the wave agrees.
; RUN: weir-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s
; RUN: weir-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 -verify-machineinstrs -filetype=asm %s -o - | FileCheck %s

; CHECK-LABEL: by_wave:
; CHECK: {{saveexec|cmpx}}
; CHECK: s_endpgm
define amdgpu_kernel void @by_wave(ptr addrspace(1) %out, i32 %n) !reqd_work_group_size !{i32 256, i32 1, i32 1} {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wave = lshr i32 %id, 6
  br label %again
again:
  %i = phi i32 [%wave, %entry], [%next, %join]
  %is_own = icmp eq i32 %id, %i
  br i1 %is_own, label %write, label %join
write:
  store volatile i32 %i, ptr addrspace(1) %out
  br label %join
join:
  %next = add i32 %i, 4
  %more = icmp ult i32 %next, %n
  br i1 %more, label %again, label %done
done:
  ret void
}

; CHECK-LABEL: alone:
; CHECK-NOT: {{saveexec|cmpx}}
; CHECK: s_endpgm
define amdgpu_kernel void @alone(ptr %p) "amdgpu-flat-work-group-size"="1,1" {
entry:
  br label %again
again:
  %old = atomicrmw add ptr %p, i32 1 monotonic
  %is_zero = icmp eq i32 %old, 0
  br i1 %is_zero, label %again, label %done
done:
  ret void
}

; CHECK-LABEL: counters:
; CHECK-NOT: {{saveexec|cmpx}}
; CHECK: s_endpgm
define amdgpu_kernel void @counters(ptr addrspace(1) %out, ptr addrspace(3) %counter, i32 %x) {
  %place = call i32 @llvm.amdgcn.ds.append(ptr addrspace(3) %counter, i1 false)
  %first = call i32 @llvm.amdgcn.ds.bpermute(i32 0, i32 %x)
  %is_same = icmp eq i32 %place, %first
  br i1 %is_same, label %write, label %done
write:
  store i32 1, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
