#include "checkouts/settings.h"

#include "base/spawn.h"
#include "checkouts/host_git.h"
#include "policy/git_quoting.h"
#include "policy/git_settings.h"

namespace odh::checkouts {
namespace {

std::string without_credentials(std::string address) {
  const std::size_t scheme = address.find("://");
  if (scheme == std::string::npos) return address;
  const std::size_t start = scheme + 3, at = address.rfind('@', address.find('/', start));
  if (at != std::string::npos && at >= start) {
    // ssh needs its user's name. Elsewhere that may be a token.
    const bool is_ssh = address.substr(0, scheme).ends_with("ssh");
    const std::size_t from = is_ssh ? std::min(address.find(':', start), at) : start;
    address.erase(from, at - from + (is_ssh ? 0 : 1));
  }
  return address.substr(0, address.find('?'));
}

bool is_shared(const policy::GitSetting& setting) {
  const bool is_layout = setting.is("core", "bare") || setting.is("core", "worktree") ||
                         setting.is("core", "repositoryformatversion") ||
                         (setting.section == "extensions" && setting.name != "partialclone");
  return !is_layout && setting.name != "gpgsign" && !setting.is("tag", "forcesignannotated") &&
         setting.subsection.find("://") == std::string::npos && policy::is_harmless(setting, "");
}

/// Asks git, since includeIf decides which identity is this repository's. Listing runs nothing.
policy::GitSettings user_settings(const std::string& checkout, const std::string& git_dir,
                                  const Environment& env) {
  const auto git = find_git(env, checkout);
  if (!git) return {};
  Strings variables{"GIT_DIR=" + git_dir};
  for (const std::string name : {"HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL",
                                 "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"}) {
    if (!env.get(name).empty()) variables.push_back(name + "=" + env.get(name));
  }
  const std::string listed =
      run_captured({*git, "-C", "/", "config", "--list", "--show-scope", "-z"}, variables, 5000)
          .out;
  const auto fields = split(listed, '\0');
  policy::GitSettings settings;
  for (std::size_t n = 0; n + 1 < fields.size(); n += 2) {
    if (fields[n] != "global" && fields[n] != "system") continue;
    const std::string entry(fields[n + 1]), key = entry.substr(0, entry.find('\n'));
    const std::size_t first = key.find('.'), last = key.rfind('.');
    settings.push_back(
        {key.substr(0, first), first == last ? "" : key.substr(first + 1, last - first - 1),
         key.substr(last + 1), key == entry ? "true" : entry.substr(key.size() + 1)});
  }
  return settings;
}

}  // namespace

std::string shared_settings(const policy::GitSettings& settings) {
  std::string text, section;
  for (const policy::GitSetting& setting : settings) {
    if (!is_shared(setting)) continue;
    const std::string header =
        setting.section +
        (setting.subsection.empty() ? "" : " " + policy::git_quoted(setting.subsection));
    if (header != section) text += "[" + (section = header) + "]\n";
    const bool is_text = setting.name == "description";
    text += "\t" + setting.name + " = " +
            policy::git_quoted(is_text ? setting.value : without_credentials(setting.value)) + "\n";
  }
  return text;
}

void write_user_settings(const Folder& folder, const std::string& inner_folder,
                         const std::string& checkout, const std::string& git_dir,
                         const Environment& env) {
  const resolve::GitConfig user{user_settings(checkout, git_dir, env)};
  Strings ignores = user.paths("core", "excludesfile", env.home());
  ignores.insert(ignores.begin(), resolve::git_config_folder(env, env.home()) + "/ignore");
  const std::string ignore = resolve::read_untrusted(ignores.back(), policy::kMaxGitConfigBytes);
  std::string text = shared_settings(user.settings);
  if (!ignore.empty())
    text += "[core]\n\texcludesFile = " + policy::git_quoted(inner_folder + "/ignore") + "\n";

  const auto write = [&](const std::string& name, const std::string& content) {
    folder.remove(name + ".lock");
    folder.write(name, content);
  };
  if (!ignore.empty()) write("ignore", ignore);
  write("user", text);
  if (folder.has("system")) return;
  // Root would not trust a checkout that is the host user's.
  write("system",
        "[include]\n\tpath = /etc/gitconfig\n\tpath = /usr/local/etc/gitconfig\n"
        "\tpath = user\n[safe]\n\tdirectory = *\n");
}

}  // namespace odh::checkouts
