#include "base/portable/tcp_table.h"

#include "base/socket_calls.h"
// These need Winsock's declarations first.
#include <iphlpapi.h>

#include <span>

#include "base/windows/owner_only.h"

namespace odh {
namespace {

template <class Table>
void add_family(ULONG family, std::vector<TcpEntry>& entries) {
  std::vector<char> bytes;
  DWORD size = 0, result = ERROR_INSUFFICIENT_BUFFER;
  while (result == ERROR_INSUFFICIENT_BUFFER) {
    bytes.resize(size + 4096);
    size = static_cast<DWORD>(bytes.size());
    result = ::GetExtendedTcpTable(bytes.data(), &size, FALSE, family, TCP_TABLE_OWNER_PID_ALL, 0);
  }
  if (result != NO_ERROR) return;
  const auto* table = reinterpret_cast<const Table*>(bytes.data());
  for (const auto& row : std::span(&table->table[0], table->dwNumEntries)) {
    if (row.dwState == MIB_TCP_STATE_TIME_WAIT) continue;
    entries.push_back({ntohs(static_cast<u_short>(row.dwLocalPort)),
                       ntohs(static_cast<u_short>(row.dwRemotePort)),
                       row.dwState == MIB_TCP_STATE_LISTEN, row.dwOwningPid});
  }
}

}  // namespace

std::vector<TcpEntry> tcp_table() {
  std::vector<TcpEntry> entries;
  add_family<MIB_TCPTABLE_OWNER_PID>(AF_INET, entries);
  add_family<MIB_TCP6TABLE_OWNER_PID>(AF_INET6, entries);
  return entries;
}

bool is_own_process(std::uint32_t process) {
  const Handle handle(::OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, process));
  return handle && user_of(handle.get()) == current_user();
}

}  // namespace odh
