#include "guard/dispatch.h"

#include <fcntl.h>

#include "guard/file_calls.h"
#include "guard/name_calls.h"
#include "guard/process_calls.h"
#include "guard/send_calls.h"
#include "guard/socket_calls.h"
#include "guard/syscalls.h"

namespace odh::guard {

Reply dispatch(Context& context, Call& call) {
  const auto number = [&](int index) { return call.int_arg(index); };
  const auto plain = [&](int index) { return PathArg{AT_FDCWD, call.path_arg(index)}; };
  const auto at = [&](int index) { return PathArg{number(index), call.path_arg(index + 1)}; };
  context.drafts.install_closed();
  // clang-format off
  switch (call.number()) {
    case SYS_openat:    return open_file(context, at(0), number(2), number(3));
    case SYS_truncate:  return truncate_file(context, plain(0), static_cast<off_t>(call.arg(1)));
    case SYS_fchmod:    return change_mode(context, {number(0), ""}, number(1), AT_EMPTY_PATH);
    case SYS_fchmodat:  return change_mode(context, at(0), number(2), 0);
    case SYS_fchmodat2: return change_mode(context, at(0), number(2), number(3));
    case SYS_mkdirat:   return make_folder(context, at(0), number(2));
    case SYS_mknodat:   return make_node(context, at(0), number(2), unsigned(number(3)));
    case SYS_symlinkat: return make_symlink(context, call.path_arg(0), at(1));
    case SYS_linkat:    return make_hard_link(context, at(0), at(2), number(4));
    case SYS_renameat:  return move_name(context, at(0), at(2), 0);
    case SYS_renameat2: return move_name(context, at(0), at(2), number(4));
    case SYS_unlinkat:  return remove_name(context, at(0), number(2));
    case SYS_bind:      return bind_socket(context, call);
    case SYS_connect:   return connect_socket(context, call);
    case SYS_sendto:    return send_to(context, call);
    case SYS_sendmsg:   return send_message(context, call);
    case SYS_sendmmsg:  return send_messages(context, call);
    case SYS_execve:    return run_program(context, plain(0));
    case SYS_execveat:  return run_program(context, at(0));
    case SYS_prlimit64: return limit_process(number(0));
    case SYS_kill:      return signal_group(context, number(1));
    // By now the guard has closed its copy of every file that it opened, which would hold a lock.
    case SYS_flock:
    case SYS_fcntl:     return Reply::proceed();
    case SYS_ioctl:     return set_foreground(context, call);
#ifdef SYS_open  // Newer architectures have only the calls above.
    case SYS_open:      return open_file(context, plain(0), number(1), number(2));
    case SYS_creat:     return open_file(context, plain(0), O_WRONLY | O_CREAT | O_TRUNC, number(1));
    case SYS_chmod:     return change_mode(context, plain(0), number(1), 0);
    case SYS_mkdir:     return make_folder(context, plain(0), number(1));
    case SYS_mknod:     return make_node(context, plain(0), number(1), unsigned(number(2)));
    case SYS_symlink:   return make_symlink(context, call.path_arg(0), plain(1));
    case SYS_link:      return make_hard_link(context, plain(0), plain(1), 0);
    case SYS_rename:    return move_name(context, plain(0), plain(1), 0);
    case SYS_unlink:    return remove_name(context, plain(0), 0);
    case SYS_rmdir:     return remove_name(context, plain(0), AT_REMOVEDIR);
#endif
    default:            throw Errno{ENOSYS};
  }
  // clang-format on
}

}  // namespace odh::guard
