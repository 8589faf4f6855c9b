#include "runs/listener.h"

#include <thread>

#include "base/channel.h"
#include "base/windows/named_pipe.h"
#include "base/windows/owner_only.h"

namespace odh::runs {

std::shared_ptr<void> listen_for_channels(const std::string& path,
                                          std::function<void(Fd)> on_connection) {
  const auto instance = [name = pipe_name_for(path)](PipeUse use) {
    return create_pipe(name, OwnerOnly().attributes(), use);
  };
  return std::make_shared<std::jthread>(
      [instance, on_connection = std::move(on_connection),
       waiting = instance(PipeUse::first)](const std::stop_token& stop) mutable {
        while (!stop.stop_requested()) {
          try {
            if (await_client(waiting.get(), [&] { return stop.stop_requested(); })) {
              // The next instance comes first, so that the name is never free to take.
              on_connection(std::exchange(waiting, instance(PipeUse::further)));
              continue;
            }
          } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the runner sees a hang-up.
          }
          hang_up(waiting.get());
        }
      });
}

}  // namespace odh::runs
