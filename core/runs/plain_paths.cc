#include "runs/plain_paths.h"

#include <map>

#include "base/path.h"
#include "base/spelling.h"

namespace odh::runs {

using plugin_host::PathRule;
using Access = PathRule::Access;

std::vector<PathRule> plain_paths(const resolve::FilePolicy& files, const std::string& readable) {
  std::map<std::string, PathRule> rules;
  const auto add = [&](const std::string& path, Access access) {
    const FileType type = file_type(path);
    if (type == FileType::missing || type == FileType::link) return;
    rules[path] = {path, access,
                   type == FileType::folder ? PathRule::Kind::folder : PathRule::Kind::file};
  };
  // The layout leaves out a grant inside the temp folder, which a backend may replace with its own.
  for (const policy::PathEntry& entry : files.judge.rules().paths) {
    if (entry.effect == policy::Effect::allow_write && !is_within(entry.path, "/dev") &&
        !files.private_folders.contains(entry.path) &&
        files.judge.judge(entry.path, true).write.allowed) {
      add(entry.path, Access::write);
    }
  }
  // On Windows a path that no rule covers may be open to every user.
  for (const policy::PathEntry& entry : files.judge.rules().paths) {
    if (kSystem == System::windows && entry.effect == policy::Effect::deny_read &&
        files.judge.rules().reasons[entry.reason].rule.starts_with("sandbox.") &&
        !files.judge.judge(entry.path, true).read.allowed) {
      add(entry.path, Access::hidden);
    }
  }
  for (const PathRule& rule : files.layout.paths) {
    if (rule.source.empty() || rule.kind == PathRule::Kind::link) {
      rules[rule.path] = rule;
    } else if (files.private_folders.contains(rule.path)) {
      make_folders(rule.source);
      add(rule.source, rule.access);
      add(rule.path, Access::hidden);
    }
  }
  // There is no guard to vet a new config, so git's stays as it is.
  for (const index::Found& found : *files.indexed) {
    if (folded(name_of(found.path)) != ".git") continue;
    const std::string config = found.type == FileType::folder ? found.path + "/config" : found.path;
    if (files.judge.judge(config, false).write.allowed) add(config, Access::read);
  }
  for (const protocol::Cover& cover : files.layout.covers) {
    add(cover.path, cover.hidden ? Access::hidden : Access::read);
  }
  add(readable, Access::read);
  std::vector<PathRule> paths;
  paths.reserve(rules.size());
  for (auto& rule : rules) paths.push_back(std::move(rule.second));
  return paths;
}

void point_at_caches(Environment& env, const resolve::FilePolicy& files, const std::string& home) {
  for (const auto& [usual, variable] : {std::pair{"/.cache", "XDG_CACHE_HOME"},
                                        {"/.npm", "npm_config_cache"},
                                        {"/.cargo", "CARGO_HOME"},
                                        {"/.gradle", "GRADLE_USER_HOME"},
                                        {"/go/pkg", "GOMODCACHE"}}) {
    const auto found = files.private_folders.find(resolve_path(home + usual).real);
    if (found != files.private_folders.end()) env.set(variable, found->second);
  }
  const std::string cache = env.get("XDG_CACHE_HOME");
  if (kSystem == System::gnu_linux || cache.empty()) return;
  // These would use ~/Library/Caches or AppData.
  for (const auto& [name, variable] : {std::pair{"pip", "PIP_CACHE_DIR"},
                                       {"uv", "UV_CACHE_DIR"},
                                       {"go-build", "GOCACHE"},
                                       {"yarn", "YARN_CACHE_FOLDER"},
                                       {"deno", "DENO_DIR"},
                                       {"ccache", "CCACHE_DIR"}}) {
    env.set(variable, join_path(cache, name));
  }
}

}  // namespace odh::runs
