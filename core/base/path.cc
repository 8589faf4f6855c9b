#include "base/path.h"

#include <algorithm>

#include "base/text.h"

namespace odh {

std::string join_path(std::string_view folder, std::string_view name) {
  std::string path;
  path.reserve(folder.size() + 1 + name.size());
  path += folder;
  if (!folder.empty() && !name.empty() && folder.back() != '/') path += '/';
  path += name;
  return path;
}

std::string_view parent_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return {};
  return path.substr(0, std::max<std::size_t>(slash, 1));
}

std::string_view name_of(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

bool is_within(std::string_view path, std::string_view folder) {
  if (folder.empty() || !path.starts_with(folder)) return false;
  return path.size() == folder.size() || folder == "/" || path[folder.size()] == '/';
}

std::string_view relative_to(std::string_view path, std::string_view folder) {
  path.remove_prefix(folder.size());
  if (path.starts_with('/')) path.remove_prefix(1);
  return path;
}

std::string absolute_path(std::string_view path, std::string_view base) {
  const std::string whole = path.starts_with('/') ? std::string(path) : join_path(base, path);
  std::string out = "/";
  for (const std::string_view name : split(whole, '/')) {
    if (name == "..") {
      out.resize(parent_of(out).size());
    } else if (name != ".") {
      out = join_path(out, name);
    }
  }
  return out;
}

}  // namespace odh
