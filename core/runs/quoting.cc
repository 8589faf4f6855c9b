#include "runs/quoting.h"

#include "base/text.h"

namespace odh::runs {

std::string ssh_word(const std::string& word) {
  std::string escaped;
  for (const char c : shell_quote(word)) escaped.append(c == '%' ? 2 : 1, c);
  return escaped;
}

std::string node_word(const std::string& word) {
  std::string quoted = "\"";
  for (const char c : word) quoted.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
  return quoted + "\"";
}

}  // namespace odh::runs
