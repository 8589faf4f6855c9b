#pragma once

#include <sys/syscall.h>

// Calls newer than the oldest supported C library. Their numbers are the same on every
// architecture.
#ifndef SYS_fchmodat2
#define SYS_fchmodat2 452
#endif
