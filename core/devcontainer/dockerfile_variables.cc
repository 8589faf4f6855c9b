#include "devcontainer/dockerfile_variables.h"

#include "base/error.h"
#include "devcontainer/names.h"

namespace odh::devcontainer {
namespace {

#ifdef __aarch64__
constexpr const char* kArchitecture = "arm64";
#else
constexpr const char* kArchitecture = "amd64";
#endif

/// No image's name is near this long. It bounds recursion, and values that double on each line.
constexpr std::size_t kLongestWord = 2048;

class Expansion {
 public:
  Expansion(std::string_view word, const Arguments& variables)
      : rest_(word.substr(0, kLongestWord)), variables_(variables) {}

  std::string until(char end) {
    std::string result;
    while (!rest_.empty()) {
      const char next = take(1)[0];
      if (next == end) break;
      if (end != '\'' && next == '$') {
        result += variable();
      } else if (end != '\'' && next == '\\') {
        result += take(1);
      } else if (end != '\'' && end != '"' && (next == '"' || next == '\'')) {
        result += until(next);
      } else {
        result += next;
      }
      if (result.size() > kLongestWord) result.resize(kLongestWord);
    }
    return result;
  }

 private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  bool skip(char next) { return rest_.starts_with(next) && !take(1).empty(); }

  std::string variable() {
    const bool braced = skip('{');
    std::string name;
    while (is_made_of(rest_.substr(0, 1), "_")) name += take(1);
    const auto found = variables_.find(name);
    std::string value = found == variables_.end() ? "" : found->second;
    if (!braced || skip('}')) return value;
    const bool is_set = skip(':') ? !value.empty() : found != variables_.end();
    const std::string_view form = take(1);
    std::string other = until('}');
    if (form == "-") return is_set ? value : other;
    if (form == "+") return is_set ? other : "";
    if (form == "?") return value;
    return "${" + name + "}";
  }

  std::string_view rest_;
  const Arguments& variables_;
};

}  // namespace

void require_few_arguments(std::size_t count) {
  constexpr std::size_t kMostArguments = 1000;
  if (count <= kMostArguments) return;
  throw UsageError(
      "a build has more than 1000 arguments, or ARGs before its first FROM. Use fewer.");
}

Arguments platform_arguments() {
  Arguments arguments;
  for (const std::string side : {"BUILD", "TARGET"}) {
    arguments[side + "OS"] = "linux";
    arguments[side + "ARCH"] = kArchitecture;
    arguments[side + "PLATFORM"] = std::string("linux/") + kArchitecture;
  }
  return arguments;
}

std::string expanded(std::string_view word, const Arguments& variables) {
  return Expansion(word, variables).until('\0');
}

}  // namespace odh::devcontainer
