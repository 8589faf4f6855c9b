#include "plugin_host/tether.h"

#include <sys/wait.h>

#include <csignal>

namespace odh::plugin_host {
namespace {

constexpr const char* kWatch = R"(read -r group || exit
read -r _
kill -INT -"$group"
for _ in 1 2 3 4 5; do sleep 1; kill -0 -"$group" || exit; done
kill -KILL -"$group")";

}  // namespace

Tether::Watcher::Watcher()
    : process(spawn({.argv = {"/bin/sh", "-c", kWatch, "odh-tether"},
                     .env = {"PATH=/usr/bin:/bin"},
                     .fds = {lifeline.read.get()},
                     .new_session = true})) {}

Tether::Watcher::~Watcher() {
  ::kill(process, SIGKILL);
  ::waitpid(process, nullptr, 0);
}

Tether::Tether(SpawnOptions options) {
  options.new_session = true;
  child_ = spawn(options);
  write_all(watcher_.lifeline.write.get(), std::to_string(child_) + "\n");
}

}  // namespace odh::plugin_host
