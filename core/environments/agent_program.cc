#include "environments/agent_program.h"

#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <optional>

#include "base/files.h"
#include "base/path.h"
#include "base/spawn.h"

namespace odh::environments {
namespace {

#ifdef __aarch64__
constexpr const char* kPlatform = "-linux-arm64";
#else
constexpr const char* kPlatform = "-linux-x64";
#endif

/// Nothing unless it is a 64-bit ELF program.
std::optional<std::string> loader_of(const std::string& program) {
  const Fd file(::open(program.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  const auto read_at = [&](std::uint64_t offset, void* into, std::size_t size) {
    return ::pread(file.get(), into, size, static_cast<off_t>(offset)) ==
           static_cast<ssize_t>(size);
  };
  Elf64_Ehdr head{};
  if (!read_at(0, &head, sizeof head) ||
      !std::equal(head.e_ident, head.e_ident + SELFMAG, ELFMAG) ||
      head.e_ident[EI_CLASS] != ELFCLASS64) {
    return std::nullopt;
  }
  for (std::size_t at = 0; at < head.e_phnum; ++at) {
    Elf64_Phdr part{};
    if (!read_at(head.e_phoff + at * sizeof part, &part, sizeof part)) return std::nullopt;
    if (part.p_type != PT_INTERP) continue;
    std::string loader(std::min<std::uint64_t>(part.p_filesz, 4096), '\0');
    if (!read_at(part.p_offset, loader.data(), loader.size())) return std::nullopt;
    return loader.substr(0, loader.find('\0'));
  }
  return "";
}

/// The program itself, and if it is an npm package's, the builds that npm put below or beside that.
Strings candidates_for(const std::string& real) {
  Strings candidates = {real};
  const std::string package(parent_of(parent_of(real)));
  for (const auto& [name, family] : {std::pair<std::string, std::string>{"opencode-ai", "opencode"},
                                     {"@opencode/cli", "@opencode/cli"}}) {
    if (!package.ends_with("/node_modules/" + name)) continue;
    for (const char* variant : {"", "-baseline", "-musl", "-baseline-musl"}) {
      for (const std::string& modules :
           {package + "/node_modules/", package.substr(0, package.size() - name.size())}) {
        candidates.push_back(
            resolve_path(modules + family + kPlatform + variant + "/bin/opencode").real);
      }
    }
  }
  return candidates;
}

bool leads_through(const Strings& checkouts, const std::string& path) {
  const ResolvedPath resolved = resolve_path(path);
  return std::ranges::any_of(checkouts,
                             [&](const std::string& it) { return resolved.passes_through(it); });
}

std::string first_on_path(const Environment& env, const Strings& checkouts) {
  // Its installer uses that folder, which a login service's PATH may lack.
  for (const std::string& folder :
       path_list(env.get("PATH") + ":" + env.home() + "/.opencode/bin")) {
    const auto found = find_program("opencode", folder);
    if (found && !leads_through(checkouts, *found)) return *found;
  }
  return "";
}

}  // namespace

HostBuilds find_builds(const std::string& configured, const Environment& env,
                       const Strings& checkouts) {
  const std::string named = configured.empty() ? first_on_path(env, checkouts) : configured;
  if (named.empty()) return {{}, "neither has this machine's PATH, outside your projects"};
  const std::string real = resolve_path(named).real;
  if (::access(real.c_str(), R_OK) != 0)
    return {{}, printable(named) + " is missing, or you may not read it"};
  HostBuilds found;
  // A version manager's shim is a link to the manager.
  if (!configured.empty() || name_of(real).find("opencode") != std::string_view::npos) {
    for (const std::string& path : candidates_for(real)) {
      const auto loader = loader_of(path);
      if (loader && std::ranges::count(found.builds, *loader, &HostBuild::loader) == 0)
        found.builds.push_back({path, *loader});
    }
  }
  if (found.builds.empty()) {
    found.none_because =
        printable(named) +
        " is not OpenCode's own program for Linux (environments.opencode can name that)";
  }
  return found;
}

}  // namespace odh::environments
