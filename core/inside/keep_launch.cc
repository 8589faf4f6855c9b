#include "inside/keep_launch.h"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "base/environment.h"
#include "base/file_lock.h"
#include "base/files.h"
#include "base/memory_file.h"
#include "base/path.h"
#include "base/random.h"
#include "base/spawn.h"
#include "inside/keep.h"

namespace odh::inside {
namespace {

namespace fs = std::filesystem;

/// Why the container cannot run it, or "". A build for another processor has another loader.
std::string misfit_of(const Offer& offer) {
  if (!offer.loader.empty() && !is_executable(offer.loader)) return "it needs " + offer.loader;
  if (!offer.present) return "";
  if (!is_executable(offer.program)) return "the container lacks it until `odh rebuild`";
  if (offer.loader.empty()) return "";
  const Captured listed = run_captured({offer.loader, "--list", offer.program}, {}, 10'000);
  return listed.status == 0
             ? ""
             : "loading it fails with \"" + listed.err.substr(0, listed.err.find('\n')) + "\"";
}

/// Names the program in `charge`, or says why there is none. False if it has to be copied first.
bool choose_program(const Order& order, const Environment& env, Charge& charge) {
  // Its installer uses that folder.
  if (const auto own =
          find_program("opencode", env.get("PATH") + ":" + env.home() + "/.opencode/bin")) {
    charge.program = *own;
    charge.status.source = "image";
    return true;
  }
  std::string because = order.no_offer_because;
  for (const Offer& offer : order.offers) {
    const std::string misfit = misfit_of(offer);
    if (misfit.empty()) {
      charge.program = offer.program;
      charge.status.source = "host";
      return offer.present;
    }
    if (because.empty() || is_executable(offer.loader))
      because = "this machine's does not fit: " + misfit;
  }
  charge.status.state = "missing";
  charge.status.detail =
      "The image has no OpenCode, and " + because +
      ". Add it to the image, as with `RUN npm install -g @opencode/cli`, and rebuild.";
  return true;
}

/// The folder for OpenCode's data. What another user of an earlier container left there is copied.
std::string own_data_folder() {
  const std::string data = std::string(kAgentFolder) + "/data";
  struct stat info;
  if (::stat(data.c_str(), &info) == 0 && info.st_uid != own_user_id()) {
    const std::string copy = data + "-copy", aside = data + "-" + to_hex(random_bytes(4));
    std::error_code unreadable;
    fs::remove_all(copy);
    fs::create_directory(copy);
    for (const FolderEntry& entry : list_folder(data)) {
      fs::copy(join_path(data, entry.name), join_path(copy, entry.name),
               fs::copy_options::recursive | fs::copy_options::copy_symlinks, unreadable);
    }
    fs::rename(data, aside);
    fs::rename(copy, data);
  }
  fs::create_directories(data);
  return data;
}

/// Makes OpenCode's usual folder lead to `data`, unless it exists or would lie in a mount, which
/// may be the host's. XDG_DATA_HOME would do, but the agent's commands would inherit it.
void link_usual_folder(const Environment& env, const std::string& data) {
  const std::string moved = env.path("XDG_DATA_HOME");
  const std::string share = moved.empty() ? env.home() + "/.local/share" : moved;
  std::string existing = share;
  while (file_type(existing) == FileType::missing) existing = parent_of(existing);
  if (stamp_of(existing).device != stamp_of("/").device) return;
  std::error_code taken;
  fs::create_directories(share, taken);
  fs::create_directory_symlink(data, share + "/opencode", taken);
}

Strings prepared_env(const Order& order, Environment env) {
  const std::string ours = kAgentFolder, data = own_data_folder();
  if (::access(env.home().c_str(), W_OK) != 0) {
    env.set("HOME", ours + "/home-" + std::to_string(own_user_id()));
    fs::create_directories(env.home());
  }
  link_usual_folder(env, data);
  replace_file(ours + "/from-host.json", order.config);
  for (const auto& [name, value] : {std::pair{"OPENCODE_DB", data + "/opencode.db"},
                                    {"OPENCODE_CONFIG", ours + "/from-host.json"},
                                    {"OPENCODE_DISABLE_AUTOUPDATE", "1"}}) {
    if (env.get(name).empty()) env.set(name, value);
  }
  for (const auto& [name, value] : Environment(order.keys)) env.set(name, value);
  return env.entries();
}

}  // namespace

std::string wanted_offer(const Order& order) {
  Charge charge;
  return choose_program(order, Environment::current(), charge) ? "" : charge.program;
}

Launched launch(const Order& order) {
  if (file_type(kAgentFolder) != FileType::folder)
    throw Error("the container has no folder for conversations. `odh rebuild` adds it.");
  // Another user may have made the file.
  const LockFile turn(kAgentFolder + ("/launch-" + std::to_string(own_user_id())));
  turn.lock(0);
  Charge charge{{.state = "starting",
                 .settings = std::hash<std::string>()(join(order.keys, "\n") + order.config)}};
  const Channel old(connect_unix(keeper_socket()));
  if (const auto first = old && !order.restart ? old.receive() : std::nullopt) {
    const auto status = first->as<AgentStatus>();
    if (contains({"starting", "listening"}, status.state))
      return status.settings == charge.status.settings ? Launched::runs : Launched::runs_otherwise;
  }
  const Environment env = Environment::current();
  if (!choose_program(order, env, charge))
    return write_all(1, charge.program), Launched::wants_copy;
  if (!charge.program.empty()) charge.env = prepared_env(order, env);

  // Listening first leaves no moment at which a follower finds no keeper.
  const Fd listener = listen_unix(keeper_socket()), input = memory_file(wire::encode(charge));
  for (bool ending = old && old.send(Dismiss{}); ending;) ending = old.receive().has_value();
  spawn({{own_program(), "keep"}, {}, {input.get(), -1, -1, listener.get()}, true});
  write_all(1, charge.status.detail);
  return charge.program.empty() ? Launched::missing : Launched::started;
}

}  // namespace odh::inside
