#include "native/launcher/failure.h"

#include <errno.h>

#include "native/launcher/line.h"

namespace odh::sandbox {
namespace {

volatile bool failed = false;

struct Reason {
  long error;
  const char* text;
};

constexpr Reason kReasons[] = {
    {ENOENT, "it does not exist; if it was just removed, try again"},
    {ELOOP, "a symbolic link is on the way; if it was just made, try again"},
    {ENOTDIR, "it is not the sort of file that was expected; if it just changed, try again"},
    {EINVAL, "the kernel finds that invalid; if a file just became a folder, try again"},
    {EACCES, "permission denied; see `odh doctor`"},
    {EPERM, "the system does not permit it; see `odh doctor`"},
    {ENOSYS, "the kernel lacks a system call, or a filter blocks it; see `odh doctor`"},
    {ENOSPC, "a limit on namespaces or mounts is reached; see `odh doctor`"},
    {EAGAIN, "the limit on processes is reached"},
    {ENOMEM, "out of memory"},
    {EMFILE, "too many open files"},
    {ENAMETOOLONG, "the name is too long"},
    {ENOEXEC, "it is not a program"},
    {EPROTO, "it is not from this version of odh; restart the odh server"},
};

}  // namespace

void fail(long error, const char* what, const char* path) {
  failed = true;
  Line line;
  line << "odh-native: cannot " << what << (*path != '\0' ? " " : "") << path << ": ";
  const char* text = nullptr;
  for (const Reason& reason : kReasons) {
    if (reason.error == error) text = reason.text;
  }
  if (text != nullptr) {
    line << text;
  } else {
    line << "error number " << static_cast<unsigned long>(error);
  }
  line.write_to(2);
  sys(SYS_exit_group, 1);
  __builtin_unreachable();
}

bool has_failed() {
  return failed;
}

}  // namespace odh::sandbox
