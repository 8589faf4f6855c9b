#include "base/path.h"

#include <algorithm>

namespace odh {
namespace {

bool has_drive(std::string_view path) {
  return path.size() >= 2 && path[1] == ':' && (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z';
}

}  // namespace

std::string join_path(std::string_view folder, std::string_view name) {
  std::string path;
  path.reserve(folder.size() + 1 + name.size());
  path += folder;
  if (!folder.empty() && !name.empty() && folder.back() != '/') path += '/';
  path += name;
  return path;
}

std::string_view root_of(std::string_view path, System system) {
  if (system == System::windows && has_drive(path) && path.substr(2).starts_with('/')) {
    return path.substr(0, 3);
  }
  if (system == System::windows && path.starts_with("//")) {
    const std::size_t share = path.find('/', 2);
    const std::size_t end = share == std::string_view::npos ? share : path.find('/', share + 1);
    return end == std::string_view::npos ? path : path.substr(0, end + 1);
  }
  return path.substr(0, path.starts_with('/') ? 1 : 0);
}

bool is_root(std::string_view path, System system) {
  return root_of(path, system).size() == path.size();
}

bool is_absolute(std::string_view path, System system) {
  if (system != System::windows) return path.starts_with('/');
  return root_of(with_slashes(path, system), system).size() > 1;
}

std::string_view parent_of(std::string_view path, System system) {
  const std::size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return {};
  return path.substr(0, std::max(slash, root_of(path, system).size()));
}

std::string_view name_of(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

bool is_within(std::string_view path, std::string_view folder) {
  if (folder.empty() || !path.starts_with(folder)) return false;
  return path.size() == folder.size() || folder.back() == '/' || path[folder.size()] == '/';
}

std::string_view relative_to(std::string_view path, std::string_view folder) {
  path.remove_prefix(folder.size());
  if (path.starts_with('/')) path.remove_prefix(1);
  return path;
}

std::string with_slashes(std::string_view path, System system) {
  std::string out(path);
  if (system != System::windows) return out;
  std::ranges::replace(out, '\\', '/');
  if (out.starts_with("//?/") || out.starts_with("//./") || out.starts_with("/?\?/")) {
    const std::string rest = out.substr(4);
    if (has_drive(rest) && rest.substr(2).starts_with('/')) {
      out = rest;
    } else {
      out = to_lower(rest).starts_with("unc/") ? "/" + rest.substr(3) : "//?/" + rest;
    }
  }
  if (has_drive(out)) out[0] &= ~0x20;
  return out;
}

std::string anchored(std::string_view path, std::string_view base, System system) {
  if (system != System::windows) {
    return path.starts_with('/') ? std::string(path) : join_path(base, path);
  }
  std::string text = with_slashes(path, system);
  if (is_absolute(text, system)) return text;
  const std::string folder = with_slashes(base, system);
  if (text.starts_with('/')) {
    const std::string_view root = root_of(folder, system);
    return root.empty() ? text : join_path(root, text.substr(1));
  }
  if (!has_drive(text)) return join_path(folder, text);
  const std::string drive = text.substr(0, 2) + "/";
  return join_path(folder.starts_with(drive) ? folder : drive, text.substr(2));
}

std::string absolute_path(std::string_view path, std::string_view base, System system) {
  const std::string whole = anchored(path, base, system);
  const std::string_view root = root_of(whole, system);
  std::string out(root);
  if (!out.ends_with('/')) out += '/';
  for (const std::string_view name : split(std::string_view(whole).substr(root.size()), '/')) {
    if (name == "..") {
      out.resize(parent_of(out, system).size());
    } else if (name != "." && !name.empty()) {
      if (!out.ends_with('/')) out += '/';
      out += name;
    }
  }
  return out;
}

Strings path_list(std::string_view value, System system) {
  const bool windows = system == System::windows;
  Strings paths;
  for (const std::string_view entry : split(value, windows ? ';' : ':')) {
    std::string path(entry);
    if (windows) std::erase(path, '"');
    paths.push_back(with_slashes(path, system));
  }
  return paths;
}

}  // namespace odh
