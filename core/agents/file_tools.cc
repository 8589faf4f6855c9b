#include "agents/file_tools.h"

#include <algorithm>

#include "agents/opencode_paths.h"
#include "base/path.h"
#include "policy/instructions.h"
#include "runs/why.h"

namespace odh::agents {
namespace {

using policy::Effect;

/// There the agent would find its own process, with its environment and open files.
bool is_process_own(const std::string& path) {
  return is_within(path, "/proc") || is_within(path, "/dev");
}

}  // namespace

FileTools::FileTools(resolve::FilePolicy files, const Environment& env)
    : files_(std::move(files)), env_(env) {}

std::optional<Denial> FileTools::denial_of(const Access& access) const {
  const bool writes = access.kind == Access::Kind::write;
  const std::string kind = writes ? "write" : "read";
  const ResolvedPath file = resolve_path(access.path);
  if (access.kind == Access::Kind::mention && file.type == FileType::missing) return std::nullopt;
  if (is_process_own(file.real) || std::ranges::any_of(file.links, is_process_own)) {
    return Denial{kind, access.path, "only commands get the sandbox's /proc and /dev (built in)",
                  "Use the shell."};
  }
  if (is_plan_file(file.real, env_, files_.judge.rules().workspace)) return std::nullopt;

  const runs::Answer answer = runs::why_file(files_, kind, access.path);
  if (!answer.allowed) return answer.reason;
  const policy::Verdict verdict = files_.judge.judge(file.real, file.type == FileType::folder);
  const std::size_t granted = (writes ? verdict.write : verdict.read).anchor;
  if (files_.private_folders.contains(file.real.substr(0, granted))) {
    return Denial{kind, file.real, "commands have a private copy of this tool cache (default)",
                  "Use the shell, which sees that copy."};
  }
  if (!writes) return std::nullopt;
  // A patch can delete or replace a link instead of what it leads to.
  for (const std::string& link : file.links) {
    if (name_of(link) != name_of(access.path)) continue;
    const policy::Ruling ruling = files_.judge.judge(link, false).write;
    if (!ruling.allowed) return policy::explain(kind, link, ruling);
  }
  return denial_of_creating(file.real);
}

/// The guard vets a folder when it becomes a repository. A file tool may not make it one.
std::optional<Denial> FileTools::denial_of_creating(const std::string& real) const {
  for (std::string path = real; !is_root(path) && file_type(path) == FileType::missing;
       path = parent_of(path)) {
    const std::string name = to_lower(name_of(path));
    const bool marks = name == "head" ? name_of(path) == "HEAD" || kSystem != System::gnu_linux
                                      : policy::marks_git_dir(name) &&
                                            policy::is_git_dir(std::string(parent_of(path)), name);
    if ((marks || name == ".git") && !files_.judge.is_lifted(path)) {
      return Denial{"write", real, "it could make its folder a git repository (default)",
                    "Create it with the shell."};
    }
  }
  return std::nullopt;
}

Strings FileTools::hidden_below(const std::string& folder) const {
  constexpr std::size_t kMostLeftOut = 10'000;
  Strings hidden;
  const auto add = [&](const std::string& path) {
    if (path == folder || !is_within(path, folder)) return;
    if (path.find('\n') != std::string::npos || hidden.size() == kMostLeftOut) {
      throw Error(
          "the hidden path " + printable(path) +
          " could not be kept out of the results. Search a smaller folder, or with the shell.");
    }
    hidden.push_back(path);
  };
  for (const policy::PathEntry& entry : files_.judge.rules().paths) {
    if (entry.effect == Effect::deny_read) add(entry.path);
  }
  for (const auto& cache : files_.private_folders) add(cache.first);
  return hidden;
}

std::optional<Denial> FileTools::denial_of_instructions(const Strings& paths) const {
  for (const std::string& path : paths) {
    // A link in a folder of the user's alone is the user's choice.
    const policy::Verdict folder = files_.judge.judge(std::string(parent_of(path)), true);
    if (!folder.write.allowed && policy::holds_instructions(path, files_.judge.rules().workspace))
      continue;
    auto denial = denial_of({Access::Kind::mention, path});
    if (!denial) continue;
    denial->remedy = "OpenCode would show it to the model as " + path +
                     ". Remove the link or the setting that leads there, or allow reading it.";
    return denial;
  }
  return std::nullopt;
}

}  // namespace odh::agents
