#include <linux/sched.h>

#include "native/launcher/system.h"

// The kernel starts a program with argc at the stack pointer and argv after it.
asm(R"(
  .pushsection .text
  .globl _start
_start:
  xor %ebp, %ebp
  lea 8(%rsp), %rdi
  call odh_start
  .popsection
)");

namespace odh::sandbox {

extern "C" [[gnu::used]] void odh_start(char** argv) {
  sys(SYS_exit_group, launch(argv));
}

long system_call(long number, long a, long b, long c, long d, long e, long f) {
  register long r10 asm("r10") = d;
  register long r8 asm("r8") = e;
  register long r9 asm("r9") = f;
  asm volatile("syscall"
               : "+a"(number)
               : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
               : "rcx", "r11", "memory");
  return number;
}

long clone_and_suspend(unsigned long flags, int (*child)(void*), void* argument) {
  // The child borrows this stack, below the red zone.
  long result = SYS_clone;
  asm volatile(R"(
    syscall
    test %%rax, %%rax
    jnz 1f
    sub $128, %%rsp
    and $-16, %%rsp
    mov %%rdx, %%rdi
    call *%%rbx
    ud2
  1:)"
               : "+a"(result)
               : "D"(flags | CLONE_VM | CLONE_VFORK), "S"(0L), "d"(argument), "b"(child)
               : "rcx", "r11", "memory", "cc");
  return result;
}

}  // namespace odh::sandbox
