#include "runner/launcher.h"

#include "base/memory_file.h"
#include "base/spawn.h"

namespace odh::runner {

Launched::Launched(const protocol::Launcher& launcher, std::span<const Fd> namespaces) {
  auto [ours, theirs] = socket_pair();
  guard_ = Channel(std::move(ours));
  Pipe errors = make_pipe();
  errors_ = std::move(errors.read);
  // The caller's streams go to the command alone. A launcher that held them would keep a pipe open.
  SpawnOptions options{.argv = launcher.argv, .env = launcher.env, .block_signals = true};
  options.fds = {-1, -1, errors.write.get(), theirs.get()};
  std::vector<Fd> files;
  for (const std::string& file : launcher.files) {
    options.fds.push_back(files.emplace_back(memory_file(file)).get());
  }
  for (const Fd& space : namespaces) options.namespaces.push_back(space.get());
  try {
    spawn(options);
  } catch (const SystemError& error) {
    failure_ = error.what();
  }
}

std::string Launched::complaint() const {
  if (!failure_.empty()) return failure_;
  const std::string text = wait_readable(errors_.get(), 1000) ? read_some(errors_.get(), 2048) : "";
  return text.empty() ? "it ended without a word" : std::string(trim(text));
}

}  // namespace odh::runner
