#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/environment.h"
#include "devcontainer/budget.h"

// Compose's variables. odh replaces them itself, since it must know which files they name before
// Compose reads any, and what came from the host.
namespace odh::compose {

struct Text {
  std::string real;
  std::string shown;  ///< With ${NAME} in place of each value that the host gave.

  static Text plain(const std::string& text) { return {text, text}; }
};

/// What the files have read.
struct Reads {
  std::map<std::string, std::string> host;  ///< Every name asked for, with its value or "".
  std::set<std::pair<std::string, std::string>> readers;  ///< Each name, and what asked for it.
  /// By file and name, the shown value of each variable that was asked of a file such as .env.
  std::map<std::string, std::map<std::string, std::string>> files;
  devcontainer::Budget bytes{
      16 << 20,
      "the project's variables stand for more than 16 MiB in all. Use fewer, or shorten them."};
};

/// The variables of one Compose project. Earlier sources win.
class Scope {
 public:
  /// `fixed` stands in for the host's variables of the same names.
  Scope(const Environment& host, std::map<std::string, std::string> fixed, Reads& reads)
      : host_(&host), fixed_(std::move(fixed)), reads_(&reads) {}

  std::string reader = "Compose";

  /// Starts a weaker source. Without a name, its variables are not recorded.
  void open(const std::string& file) { files_.push_back(std::make_shared<File>(File{file, {}})); }
  /// In the source that this scope opened last.
  void define(const std::string& name, Text value) {
    files_.back()->values[name] = std::move(value);
  }

  std::optional<Text> find(const Text& name) const;
  /// Ignores the host.
  std::optional<Text> find_in_files(const std::string& name) const;

  /// Replaces $NAME and ${NAME} with its -, + and ? forms. Throws UsageError.
  Text expand(std::string_view text) const { return expand(text, true, 0); }

 private:
  struct File {
    std::string name;
    std::map<std::string, Text> values;
  };
  Text expand(std::string_view text, bool is_used, int depth) const;
  Text expand_braces(std::string_view inner, bool is_used, int depth) const;

  const Environment* host_;
  std::map<std::string, std::string> fixed_;
  Reads* reads_;
  std::vector<std::shared_ptr<File>> files_;  ///< A copy shares them, and opens its own.
};

/// Plain text as it is spelled in a Compose file, where "$" is doubled.
inline std::string escaped(const std::string& text) {
  return replace_all(text, "$", "$$");
}

}  // namespace odh::compose
