#include "base/spelling.h"

#include <algorithm>

#include "base/path.h"

namespace odh {
namespace {

std::string_view without_stream(std::string_view name) {
  return name.substr(0, name.find(':'));
}

bool is_device(std::string_view name) {
  static const Strings plain = {"con", "prn", "aux", "nul", "conin$", "conout$"};
  static const Strings numbers = {"1", "2", "3", "4", "5", "6", "7", "8", "9", "¹", "²", "³"};
  const std::string stem = to_lower(trim(name.substr(0, name.find('.'))));
  return contains(plain, stem) || ((stem.starts_with("com") || stem.starts_with("lpt")) &&
                                   contains(numbers, stem.substr(3)));
}

bool is_ambiguous_on_windows(std::string_view written) {
  const std::string path = with_slashes(written, System::windows);
  const std::string_view root = root_of(path, System::windows);
  if (root.starts_with("//?/") || (root.empty() && path.find(':') == 1)) return true;
  return std::ranges::any_of(
      split(std::string_view(path).substr(root.size()), '/'), [](auto whole) {
        if (whole == "." || whole == "..") return false;
        const std::string_view name = without_stream(whole);
        return name.empty() || name.ends_with('.') || name.ends_with(' ') || is_device(name) ||
               name.find_first_of("*?<>\"|") != std::string_view::npos;
      });
}

std::string plain_on_macos(const std::string& path) {
  constexpr std::string_view kDataVolume[] = {"system", "volumes", "data"};
  const auto same = [](std::string_view name, std::string_view wanted) {
    return folded(name, System::macos) == wanted;
  };
  std::vector<std::string_view> names = split(path, '/');
  while (names.size() > 3 && std::equal(names.begin(), names.begin() + 3, kDataVolume, same)) {
    names.erase(names.begin(), names.begin() + 3);
  }
  std::string out = "/";
  for (const std::string_view linked : {"tmp", "var", "etc"}) {
    if (names.empty() || !same(names.front(), linked)) continue;
    out = "/private";
    names.front() = linked;
  }
  for (const std::string_view name : names) out = join_path(out, name);
  return out;
}

}  // namespace

std::string plain_spelling(std::string_view path, System system) {
  std::string whole = absolute_path(path, "/", system);
  if (system == System::gnu_linux) return whole;
  if (system == System::macos) return plain_on_macos(whole);
  const std::string_view root = root_of(whole, system);
  // A share has no spelling on the disk to go by.
  std::string out = root.starts_with("//") ? to_lower(root) : std::string(root);
  for (const std::string_view name : split(std::string_view(whole).substr(root.size()), '/')) {
    // A malformed name stays, so that it never turns into "." or "..".
    const std::string_view file = without_stream(name);
    out = join_path(out, file.empty() || file.ends_with('.') ? name : file);
  }
  return out;
}

bool is_ambiguous(std::string_view path, System system) {
  if (system == System::gnu_linux) return false;
  if (system == System::windows) return is_ambiguous_on_windows(path);
  const std::string plain = folded(plain_spelling(path, system), system);
  return path.starts_with('/') &&
         std::ranges::any_of(Strings{"/.vol", "/.file", "/.nofollow", "/.resolve"},
                             [&](const std::string& top) { return is_within(plain, top); });
}

std::string program_key(std::string_view file_name, System system) {
  std::string key = folded(file_name, system);
  for (const std::string_view ending : kProgramEndings) {
    if (system == System::windows && key.ends_with(ending)) {
      return key.substr(0, key.size() - ending.size());
    }
  }
  return key;
}

}  // namespace odh
