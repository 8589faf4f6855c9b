#include "agents/tool_call.h"

#include <cctype>

#include "agents/opencode_config.h"
#include "base/path.h"

namespace odh::agents {
namespace {

using enum Access::Kind;

/// The size of the white space, as JavaScript defines it, that `text` starts with; or 0.
std::size_t space_at(std::string_view text) {
  static const Strings kSpaces = {
      " ",      "\t",     "\n",     "\v",     "\f",     "\r",     "\u00A0", "\u1680", "\u2000",
      "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006", "\u2007", "\u2008", "\u2009",
      "\u200A", "\u2028", "\u2029", "\u202F", "\u205F", "\u3000", "\uFEFF"};
  if (text.empty() || (text[0] > ' ' && text[0] < '\x7F')) return 0;
  for (const std::string& space : kSpaces) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

std::string_view trim_like_javascript(std::string_view text) {
  while (const std::size_t size = space_at(text)) text.remove_prefix(size);
  for (std::size_t size = 1; size <= 3 && size <= text.size();) {
    if (space_at(text.substr(text.size() - size)) == size) {
      text.remove_suffix(std::exchange(size, 1));
    } else {
      ++size;
    }
  }
  return text;
}

/// Git Bash and Cygwin write a drive as a folder, and OpenCode follows them.
std::string with_drive(std::string path) {
  if (kSystem != System::windows) return path;
  for (const std::string_view prefix : {"/cygdrive/", "/mnt/", "/"}) {
    const std::string rest = path.starts_with(prefix) ? path.substr(prefix.size()) : "";
    const std::size_t end = rest.size() > 1 && rest[1] == ':' ? 2 : 1;
    const bool is_letter = !rest.empty() && std::isalpha(static_cast<unsigned char>(rest[0])) != 0;
    if (is_letter && (rest.size() == end || rest[end] == '/')) {
      return rest.substr(0, 1) + ":/" + rest.substr(std::min(end + 1, rest.size()));
    }
  }
  return path;
}

}  // namespace

std::string ToolCall::text(std::string_view name) const {
  return text_in(args, name);
}

std::optional<Denial> denial_of_tool(const ToolCall& call, int version) {
  if (version == 1) return std::nullopt;
  const std::string& tool = call.tool;
  const auto denial = [&](const std::string& rule, const char* remedy) {
    return Denial{"exec", tool, rule + " (built in)", remedy};
  };
  if (tool == "opencode_session_move") {
    return denial("the workspace is the user's project, not the model's choice",
                  "Ask the user to move the session.");
  }
  if (tool == "opencode_worktree_create" || tool == "opencode_worktree_remove") {
    return denial("it would write outside the sandbox", "Use `git worktree` in the project.");
  }
  if (tool.starts_with("browser_") || tool.starts_with("browser.")) {
    return denial("the desktop app's browser reaches any host and any file",
                  "Use webfetch, or a browser in the shell.");
  }
  if (tool == "experimental_image_generate" && !call.text("path").empty()) {
    return denial("it writes long after its path is judged",
                  "Leave the path out, and copy the image with the shell.");
  }
  return std::nullopt;
}

Strings paths_in_patch(std::string_view patch) {
  Strings paths;
  for (std::string_view line : split(patch, '\n')) {
    line = trim_like_javascript(line);
    for (const std::string_view header :
         {"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"}) {
      if (line.starts_with(header)) {
        paths.emplace_back(trim_like_javascript(line.substr(header.size())));
      }
    }
  }
  return paths;
}

Strings paths_mentioned_in(std::string_view prompt) {
  Strings paths;
  for (std::size_t at = prompt.find('@'); at != std::string_view::npos; at = prompt.find('@', at)) {
    const std::size_t start = ++at;
    const auto ends_name = [&](std::size_t here) {
      return here == prompt.size() || space_at(prompt.substr(here)) != 0 ||
             std::string_view("`,.").find(prompt[here]) != std::string_view::npos;
    };
    if (prompt.substr(at).starts_with('.')) ++at;
    while (!ends_name(at) || (prompt.substr(at).starts_with('.') && !ends_name(at + 1))) ++at;
    if (at > start) paths.emplace_back(prompt.substr(start, at - start));
    // OpenCode skips an "@" that follows a word, and may then find another inside this name.
    at = start;
    if (paths.size() > 1000) throw Error("the prompt mentions more than 1000 files. Shorten it.");
  }
  return paths;
}

std::vector<Access> accesses_of(const ToolCall& call, const Bases& bases) {
  std::vector<Access> accesses;
  const auto add = [&](Access::Kind kind, const std::string& written) {
    const bool expands = bases.version > 1 || kind == mention;
    const bool at_home = expands && (written == "~" || with_slashes(written).starts_with("~/"));
    const std::string path = at_home ? bases.home + written.substr(1) : with_drive(written);
    const std::string& base = kind == mention ? bases.worktree : bases.directory;
    accesses.push_back({kind, absolute_path(path, base)});
    if (path.find("..") != std::string::npos && is_absolute(path) && bases.version == 1) {
      accesses.push_back({kind, anchored(path, base)});
    }
  };
  const std::string& tool = call.tool;
  const std::string file = call.text(bases.version == 1 ? "filePath" : "path");
  if (tool == "read" || tool == "write" || tool == "edit") {
    if (file.empty()) throw Error("the call names no file. Give its path.");
    add(tool == "read" ? read : write, file);
  } else if (tool == "apply_patch" || tool == "patch") {
    for (const std::string& path : paths_in_patch(call.text("patchText"))) add(write, path);
  } else if (tool == "glob" || tool == "grep") {
    const std::string path = call.text("path");
    const bool unset = tool == "glob" && bases.version > 1 && contains({"undefined", "null"}, path);
    add(search, unset || path.empty() ? "." : path);
  } else if (tool == "task") {
    for (const std::string& path : paths_mentioned_in(call.text("prompt"))) add(mention, path);
  } else if (tool == "lsp") {
    add(read, file);
  }
  return accesses;
}

}  // namespace odh::agents
