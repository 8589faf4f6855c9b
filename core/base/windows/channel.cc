#include "base/channel.h"

#include "base/transport.h"
#include "base/windows/named_pipe.h"
#include "base/windows/owner_only.h"

// clang-format off
#include <aclapi.h>  // It needs windows.h.
// clang-format on

namespace odh {
namespace {

/// Anyone can take a pipe's name, but cannot make another user its owner.
bool belongs_to_this_user(int pipe) {
  PSID owner = nullptr;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (::GetSecurityInfo(handle_of(pipe), SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION, &owner,
                        nullptr, nullptr, nullptr, &descriptor) != ERROR_SUCCESS) {
    return false;
  }
  const std::shared_ptr<void> cleanup(descriptor, ::LocalFree);
  return owner != nullptr && sid_text(owner) == current_user();
}

}  // namespace

bool transport::send(int channel, std::string_view bytes, const std::vector<int>& fds) {
  if (!fds.empty()) throw Error("a channel cannot carry descriptors on Windows");
  return write_pipe(channel, bytes);
}

bool transport::receive(int channel, void* buffer, std::size_t size, std::vector<Fd>& /*fds*/) {
  for (std::span rest(static_cast<char*>(buffer), size); !rest.empty();) {
    const std::size_t count = read_pipe(channel, rest);
    if (count == 0) return false;
    rest = rest.subspan(count);
  }
  return true;
}

void hang_up(int channel) {
  ::DisconnectNamedPipe(handle_of(channel));
}

std::pair<Fd, Fd> socket_pair() {
  const std::string name = fresh_pipe_name();
  Fd server = create_pipe(name, OwnerOnly().attributes(), PipeUse::single);
  Fd client = open_pipe(name);
  if (!client) throw_last_error("cannot create a channel");
  return {std::move(client), std::move(server)};
}

Fd connect_unix(const std::string& path) {
  Fd pipe = open_pipe(pipe_name_for(path));
  return pipe && belongs_to_this_user(pipe.get()) ? std::move(pipe) : Fd();
}

}  // namespace odh
