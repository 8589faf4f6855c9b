#include "plans/checkout_files.h"

#include <sys/stat.h>

#include <cerrno>

#include "base/path.h"
#include "devcontainer/shapes.h"
#include "features/held_path.h"

namespace odh::plans {

std::optional<File> read_within(const std::string& path, const std::string& root,
                                const std::string& shown) {
  try {
    const auto held = features::HeldPath::of(path);
    if (!held) return std::nullopt;
    std::string real = held->real();
    if (!is_within(real, root)) {
      throw Error("a link leads it out of the checkout. Replace the link with a copy.");
    }
    return File{std::move(real), held->read(1 << 20)};
  } catch (const Error& error) {
    devcontainer::refuse_at(shown, 0, error.what());
  }
}

std::string real_path(const std::string& path, const std::string& shown) {
  compose::require_short_path(path);
  std::string real = resolve_path(path).real;
  if (file_type(real) == FileType::link) {
    devcontainer::refuse_at(shown, 0, "it leads through too many links. Name the path itself.");
  }
  return real;
}

void make_folder_within(const std::string& path, const std::string& root,
                        const std::string& shown) {
  if (!is_within(path, root) || file_type(path) != FileType::missing) return;
  const std::string relative(relative_to(path, root));
  if (to_lower("/" + relative + "/").find("/.git/") != std::string::npos) return;
  try {
    auto folder = features::HeldPath::of(root);
    for (const std::string_view name : split(relative, '/')) {
      if (!folder || folder->type() != FileType::folder) {
        throw Error("a file or a link is in its way. Remove that, or the mount.");
      }
      if (::mkdir(join_path(folder->handle(), name).c_str(), 0777) != 0 && errno != EEXIST) {
        throw_errno("it cannot be created");
      }
      folder = folder->entry(std::string(name));
    }
  } catch (const Error& error) {
    devcontainer::refuse_at(shown, 0, error.what());
  }
}

Lockfile read_lockfile(const std::string& config_file, const std::string& root) {
  const std::string path = features::lockfile_beside(config_file);
  const auto file = read_within(path, root, path);
  if (!file) return {};
  const std::string own = join_path(real_path(std::string(parent_of(path)), path), name_of(path));
  return {file->real == own ? own : "", file->text, features::parse_lockfile(file->text, path)};
}

}  // namespace odh::plans
