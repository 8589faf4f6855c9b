#include "common/folders.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <filesystem>

#include "common/client.h"
#include "common/words.h"

namespace odh::runtime {
namespace {

namespace fs = std::filesystem;

/// Linux follows no more.
constexpr int kMostLinks = 40;

/// Both paths are free of links.
bool is_checkout(const fs::path& folder, const fs::path& home) {
  if (std::ranges::mismatch(folder, home).in1 == folder.end() || folder == home / ".kube" ||
      folder == home / ".docker") {
    return false;
  }
  std::error_code code;
  return std::ranges::any_of(std::array{".git", ".devcontainer", ".devcontainer.json"},
                             [&](const char* mark) { return fs::exists(folder / mark, code); });
}

}  // namespace

std::string state_folder(const sdk::RuntimeCall& call) {
  const std::string state = call.variable("XDG_STATE_HOME");
  return (state.starts_with('/') ? state : call.variable("HOME") + "/.local/state") + "/opendevhub";
}

std::string private_folder(const sdk::RuntimeCall& call) {
  if (::geteuid() == 0) return "/run/opendevhub";
  const std::string runtime = call.variable("XDG_RUNTIME_DIR");
  return runtime.starts_with('/') ? runtime + "/opendevhub" : state_folder(call);
}

std::string make_folder(std::string folder) {
  std::error_code code;
  if (fs::create_directories(folder, code)) ::chmod(folder.c_str(), 0700);
  return folder;
}

void require_safe_setting(const sdk::RuntimeCall& call, const std::string& variable,
                          const std::string& inside) {
  const std::string named = call.variable(variable);
  if (named.empty()) return;
  // A relative one could lead into a checkout, whose settings would name programs to run.
  if (!named.starts_with('/'))
    throw Unavailable(variable + " is not an absolute path", "Make it one.");
  const std::string checkout = checkout_on_the_way(named + inside, call.variable("HOME"));
  if (checkout.empty()) return;
  throw Unavailable(variable + " leads into the checkout " + in_quotes(checkout) +
                        ", where an agent could change it",
                    "Move it elsewhere, and change the variable.");
}

std::string docker_folder(const sdk::RuntimeCall& call) {
  std::string usual = call.variable("HOME") + "/.docker", named = call.variable("DOCKER_CONFIG");
  if (named.empty() || named == usual) return usual;
  for (const char* inside : {"/config.json", "/cli-plugins/docker-buildx"})
    require_safe_setting(call, "DOCKER_CONFIG", inside);
  return named;
}

std::string checkout_on_the_way(const std::string& path, const std::string& home) {
  std::error_code code;
  const fs::path real_home = fs::weakly_canonical("/" + home, code);
  fs::path folder = "/";
  std::deque<fs::path> names;
  const auto follow = [&](const fs::path& it) {
    names.insert(names.begin(), it.begin(), it.end());
  };
  follow(path);
  for (int links = 0; !names.empty() && links <= kMostLinks;) {
    const fs::path name = std::move(names.front());
    names.pop_front();
    if (name.is_absolute()) {
      folder = "/";
    } else if (name == "..") {
      folder = folder.parent_path();
    } else if (name.empty() || name == ".") {
      continue;
    } else if (is_checkout(folder, real_home)) {
      return folder;
    } else if (const fs::path target = fs::read_symlink(folder / name, code); !code) {
      follow(target);
      ++links;
    } else {
      folder /= name;
    }
  }
  return "";
}

}  // namespace odh::runtime
