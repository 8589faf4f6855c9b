#include "review/programs.h"

#include <algorithm>
#include <set>

#include "base/path.h"

namespace odh::review {
namespace {

std::string extension_of(std::string_view path) {
  const std::string_view name = name_of(path);
  const std::size_t dot = name.rfind('.');
  return dot == name.npos ? "" : std::string(name.substr(dot));
}

bool is_shell_extension(const std::string& extension) {
  return contains({".sh", ".bash", ".zsh", ".mk"}, extension);
}

bool is_program_extension(const std::string& extension) {
  return contains({".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".ps1", ".go"},
                  extension);
}

}  // namespace

Arguments arguments_of(std::string_view program) {
  if (contains({"sh", "bash", "dash", "zsh", "ksh", ".", "source"}, program)) return Arguments::run;
  if (contains({"echo", "printf", "test", "[", "[[", "true", "false", ":", "ls", "stat", "dirname",
                "basename", "realpath", "readlink", "exit", "sleep", "ln"},
               program)) {
    return Arguments::ignored;
  }
  if (contains({"touch", "mkdir", "rm", "rmdir", "chmod", "chown", "tee"}, program)) {
    return Arguments::written;
  }
  return contains({"cp", "mv", "install"}, program) ? Arguments::last_written : Arguments::read;
}

Strings implied_by(std::string_view word) {
  if (word == "make" || word == "gmake") return {"GNUmakefile", "[Mm]akefile"};
  if (word == "just") return {"[Jj]ustfile", ".justfile"};
  if (word == "task") return {"[Tt]askfile.y*ml"};
  if (word == "rake") return {"Rakefile"};
  if (word == "compose" || word == "docker-compose") return {"*compose*.y*ml"};
  if (contains({"npm", "npx", "yarn", "pnpm", "bun"}, word)) {
    return {"package.json", ".npmrc", ".yarnrc*", ".pnpmfile.cjs"};
  }
  return {};
}

Strings package_scripts_for(const Strings& words) {
  Strings names;
  for (const std::string& word : words)
    names.insert(names.end(), {word, "pre" + word, "post" + word});
  if (!contains(words, "run")) {
    names.insert(names.end(), {"preinstall", "install", "postinstall", "prepublish", "preprepare",
                               "prepare", "postprepare", "dependencies"});
  }
  return names;
}

Language language_of(const std::string& path, std::string_view content, bool is_run) {
  const std::string extension = extension_of(path), name = to_lower(name_of(path));
  if (name == "package.json") return Language::package;
  if (content.starts_with("#!")) {
    const bool is_shell = content.substr(0, content.find('\n')).find("sh") != content.npos;
    return is_shell ? Language::shell : Language::other;
  }
  if (is_program_extension(extension) || name == "rakefile") return Language::other;
  // Files of variables are often sourced, and hold secrets.
  if (name.starts_with(".env") || extension == ".env" || content.find('\0') != content.npos) {
    return Language::data;
  }
  const bool is_script = is_run || is_shell_extension(extension) || name.ends_with("makefile") ||
                         name.ends_with("justfile") || name.starts_with("taskfile.");
  return is_script ? Language::shell : Language::data;
}

Strings modules_named_in(const std::string& path, const std::string& content) {
  const bool is_python = extension_of(path) == ".py" ||
                         content.substr(0, content.find('\n')).find("python") != content.npos;
  const auto is_separator = [](unsigned char c) {
    return !std::isalnum(c) && c < 0x80 && std::string_view("_-./").find(c) == std::string::npos;
  };
  const std::string own_extension = extension_of(path);
  std::set<std::string> names;
  for (const std::string_view text : split(content, '\n')) {
    std::string line(text);
    std::ranges::replace_if(line, is_separator, ' ');
    const bool imports = line.find("import") != line.npos || line.find("require") != line.npos ||
                         line.find("from ") != line.npos;
    for (const std::string_view piece : split(line, ' ')) {
      std::string word(piece);
      const std::string extension = extension_of(word);
      if (is_program_extension(extension) || is_shell_extension(extension)) names.insert(word);
      if (!imports) continue;
      if (is_python) {
        std::ranges::replace(word, '.', '/');
        names.insert({"./" + word + ".py", "./" + word + "/__init__.py"});
      } else {
        names.insert({word + own_extension, word + "/index" + own_extension});
      }
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace odh::review
