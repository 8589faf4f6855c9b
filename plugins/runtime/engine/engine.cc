#include "engine/engine.h"

#include <sys/mman.h>

namespace odh::runtime {

Link Engine::connect_through_client() const {
  auto [near, far] = socket_pair();
  Link link{std::move(near), Fd(::memfd_create("complaints", MFD_CLOEXEC))};
  // It ends when the socket is closed.
  sdk::run(host,
           {.argv = {program(), "system", "dial-stdio"},
            .env = call.env(),
            .in = far.get(),
            .out = far.get(),
            .err = link.complaints.get(),
            .detach = true},
           nullptr);
  return link;
}

}  // namespace odh::runtime
