#include "features/local.h"

#include "base/error.h"
#include "base/path.h"
#include "features/held_path.h"

namespace odh::features {
namespace {

void add_entries(Tree& tree, const HeldPath& folder, const std::string& prefix) {
  for (const FolderEntry& listed : list_folder(folder.handle())) {
    const std::string path = prefix + listed.name;
    const auto entry = folder.entry(listed.name);
    if (!entry) continue;
    if (entry->type() == FileType::folder) {
      tree.add(path, Tree::Kind::folder);
      add_entries(tree, *entry, path + "/");
    } else if (entry->type() == FileType::link) {
      tree.add(path, Tree::Kind::link, entry->link_target());
    } else {
      try {
        tree.add(path, Tree::Kind::file, entry->read(Tree::kMostBytes));
      } catch (const Error& error) {
        throw Error(printable(path) + ": " + error.what());
      }
    }
  }
}

}  // namespace

Tree read_local(const std::string& path, const std::string& folder, const std::string& root) {
  const auto feature = HeldPath::of(path);
  if (!feature || feature->type() != FileType::folder) {
    throw Error("there is no such folder. Its path starts at the folder of devcontainer.json.");
  }
  const std::string allowed = resolve_path(folder + "/.devcontainer").real;
  if (!is_within(allowed, root) || !is_within(feature->real(), allowed)) {
    throw Error("it lies outside .devcontainer, or a link leads it there. Move it inside.");
  }
  Tree tree;
  add_entries(tree, *feature, "");
  return tree;
}

}  // namespace odh::features
