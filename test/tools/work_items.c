// The built-ins that kernels use, for running them on the host with a thread for each work-item.
#define _XOPEN_SOURCE 700  // NOLINT(bugprone-reserved-identifier): for barriers
#include <pthread.h>

static pthread_barrier_t barrier;
static unsigned group_size;
static _Thread_local unsigned own_group, own_item;

void host_start_launch(unsigned size) {
  group_size = size;
  pthread_barrier_init(&barrier, NULL, size);
}

void host_start_item(unsigned group, unsigned item) {
  own_group = group;
  own_item = item;
}

unsigned host_workitem_id_x(void) { return own_item; }
unsigned host_workitem_id_y(void) { return 0; }
unsigned host_workgroup_id_x(void) { return own_group; }
unsigned host_workgroup_id_y(void) { return 0; }
unsigned host_workgroup_size_x(void) { return group_size; }
unsigned host_s_barrier(void) { return (unsigned)pthread_barrier_wait(&barrier); }
