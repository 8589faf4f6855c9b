#include "base/portable/tcp_table.h"

#include <arpa/inet.h>
#include <libproc.h>
#include <sys/proc_info.h>
#include <unistd.h>

#include <algorithm>

namespace odh {
namespace {

/// What a libproc call lists. It takes a buffer and its size, and returns a size in bytes: with no
/// buffer, the one that it needs.
template <class T, class Call>
std::vector<T> listed(Call call) {
  constexpr std::size_t kRoomToGrow = 64;
  std::vector<T> items(std::max(call(nullptr, 0), 0) / sizeof(T) + kRoomToGrow);
  const int size = call(items.data(), static_cast<int>(items.size() * sizeof(T)));
  items.resize(std::max(size, 0) / sizeof(T));
  return items;
}

void add_sockets_of(pid_t process, std::vector<TcpEntry>& table) {
  for (const proc_fdinfo& file : listed<proc_fdinfo>([&](void* buffer, int size) {
         return ::proc_pidinfo(process, PROC_PIDLISTFDS, 0, buffer, size);
       })) {
    socket_fdinfo info{};
    if (file.proc_fdtype != PROX_FDTYPE_SOCKET ||
        ::proc_pidfdinfo(process, file.proc_fd, PROC_PIDFDSOCKETINFO, &info, sizeof info) <= 0 ||
        info.psi.soi_kind != SOCKINFO_TCP) {
      continue;
    }
    const tcp_sockinfo& tcp = info.psi.soi_proto.pri_tcp;
    table.push_back({ntohs(static_cast<std::uint16_t>(tcp.tcpsi_ini.insi_lport)),
                     ntohs(static_cast<std::uint16_t>(tcp.tcpsi_ini.insi_fport)),
                     tcp.tcpsi_state == TSI_S_LISTEN, static_cast<std::uint32_t>(process)});
  }
}

}  // namespace

std::vector<TcpEntry> tcp_table() {
  std::vector<TcpEntry> table;
  for (const pid_t process : listed<pid_t>([](void* buffer, int size) {
         return ::proc_listpids(PROC_ALL_PIDS, 0, buffer, size);
       })) {
    if (process > 0) add_sockets_of(process, table);
  }
  return table;
}

bool is_own_process(std::uint32_t process) {
  proc_bsdshortinfo info{};
  const int size =
      ::proc_pidinfo(static_cast<pid_t>(process), PROC_PIDT_SHORTBSDINFO, 0, &info, sizeof info);
  return size > 0 && info.pbsi_uid == ::geteuid();
}

}  // namespace odh
