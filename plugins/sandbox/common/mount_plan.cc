#include "common/mount_plan.h"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "common/paths.h"

namespace odh::sandbox {
namespace {

using sdk::Access;
using sdk::Kind;
using sdk::PathRule;

constexpr unsigned kOpenFolder = 0755, kMountPointFile = 0444, kScratch = 01777;

std::string_view parent_of(std::string_view path) {
  return path.substr(0, std::max<std::size_t>(path.rfind('/'), 1));
}

[[noreturn]] void refuse(std::string_view path, std::string_view why) {
  throw std::runtime_error("cannot plan a mount for " + std::string(path) + ": " +
                           std::string(why));
}

void require_normal(const std::string& path) {
  if (path == "/") return;
  const std::string closed = path + '/';
  const auto has = [&](auto part) { return closed.find(part) != std::string::npos; };
  if (!path.starts_with('/') || has("//") || has("/./") || has("/../") || has('\0')) {
    refuse(path, "the path is not absolute and normal");
  }
}

/// Follows what each path holds as steps are added, so as to know whose ground the next is on.
class Tree {
 public:
  std::vector<MountStep> steps;

  void bind(const std::string& path, Kind kind, const std::string& source, unsigned flags) {
    mount({MountOp::bind, path, flags, source}, kind);
    nodes_[path] = {kind, {}, (flags & kBindWritable) != 0 ? source : ""};
  }

  /// An empty folder or file. It takes a mount only where something is there to be covered.
  void empty(const std::string& path, Kind kind, unsigned mode) {
    if (is_vacant(path)) return make(path, kind, mode);
    mount_own(kind == Kind::folder ? MountOp::empty_folder : MountOp::empty_file, path, kind, mode);
  }

  void link(const std::string& path, const std::string& target) {
    if (is_vacant(path)) make(path, Kind::link, 0, target);
  }

  void mount_own(MountOp op, const std::string& path, Kind kind, unsigned mode) {
    const std::string store = std::to_string(steps.size());
    mount({op, path, mode, {}, store}, kind);
    nodes_[path] = {kind, store};
  }

  void mount_kernel(MountOp op, const std::string& path) {
    mount({op, path}, Kind::folder);
    nodes_[path] = {Kind::folder};
  }

 private:
  struct Node {
    Kind kind = Kind::folder;
    std::string store;     ///< Empty unless odh made it.
    std::string writable;  ///< The host path, for a writable bind.
  };

  /// The deepest known node at or above `path`.
  const std::pair<const std::string, Node>& nearest(std::string_view path) const {
    for (std::string_view at = path;; at = parent_of(at)) {
      const auto found = nodes_.find(at);
      if (found == nodes_.end()) continue;
      if (at != path && found->second.kind != Kind::folder) {
        refuse(path, std::string(at) + " is not a folder");
      }
      return *found;
    }
  }

  bool is_vacant(const std::string& path) const {
    const auto& [at, node] = nearest(path);
    return at != path && !node.store.empty();
  }

  void make(const std::string& path, Kind kind, unsigned mode, const std::string& target = {}) {
    const std::string parent(parent_of(path));
    if (!nodes_.contains(parent)) make(parent, Kind::folder, kOpenFolder);
    const std::string store = nodes_[parent].store + path.substr(path.rfind('/'));
    const MountOp op = kind == Kind::folder ? MountOp::folder
                       : kind == Kind::file ? MountOp::file
                                            : MountOp::link;
    steps.push_back({op, path, mode, target, store});
    nodes_[path] = {kind, store};
  }

  void mount(MountStep step, Kind kind) {
    if (is_vacant(step.path)) {
      make(step.path, kind, kind == Kind::folder ? kOpenFolder : kMountPointFile);
    }
    const auto& [at, node] = nearest(step.path);
    if (node.kind == Kind::link) refuse(step.path, "it is a symbolic link in the sandbox");
    if (!node.writable.empty()) {
      const std::string rest = step.path.substr(at == "/" ? 0 : at.size());
      step.over_writable = (node.writable == "/" ? "" : node.writable) + rest;
    }
    steps.push_back(std::move(step));
  }

  std::map<std::string, Node, std::less<>> nodes_{{"/", {}}};
};

void add_devices(Tree& tree, std::string_view terminal) {
  const std::size_t first = tree.steps.size();
  tree.empty("/dev", Kind::folder, kOpenFolder);
  // A read-only mount still lets a device be written, but keeps root from changing its mode.
  for (const std::string name : {"null", "zero", "full", "random", "urandom", "tty"}) {
    tree.bind("/dev/" + name, Kind::file, "/dev/" + name, kBindDevices);
  }
  tree.link("/dev/fd", "/proc/self/fd");
  tree.link("/dev/stdin", "/proc/self/fd/0");
  tree.link("/dev/stdout", "/proc/self/fd/1");
  tree.link("/dev/stderr", "/proc/self/fd/2");
  tree.link("/dev/ptmx", "pts/ptmx");
  tree.mount_kernel(MountOp::devpts, "/dev/pts");
  for (std::size_t i = first; i < tree.steps.size(); ++i) tree.steps[i].standard_device = true;

  tree.mount_own(MountOp::scratch, "/dev/shm", Kind::folder, kScratch);
  if (!terminal.empty()) {
    require_normal(std::string(terminal));
    tree.bind("/dev/console", Kind::file, std::string(terminal), kBindDevices);
  }
}

/// A hidden folder can be listed only if it is on the way to a folder that is granted.
unsigned hidden_mode(const PathRule& hidden, const std::vector<PathRule>& rules) {
  if (hidden.kind != Kind::folder) return 0;
  const auto is_granted_below = [&](const PathRule& rule) {
    return rule.access != Access::hidden && rule.kind == Kind::folder &&
           is_below(rule.path, hidden.path);
  };
  return std::ranges::any_of(rules, is_granted_below) ? 0555 : 0111;
}

void add_rule(Tree& tree, const PathRule& rule, const std::vector<PathRule>& rules) {
  if (rule.kind == Kind::link) {
    if (rule.source.empty() || rule.source.find('\0') != std::string::npos) {
      refuse(rule.path, "the link's target is not a path");
    }
    tree.link(rule.path, rule.source);
  } else if (rule.access == Access::hidden) {
    tree.empty(rule.path, rule.kind, hidden_mode(rule, rules));
  } else {
    const std::string& source = rule.source.empty() ? rule.path : rule.source;
    require_normal(source);
    if (is_below(source + '/', "/proc") || (source == "/" && rule.path != "/")) {
      refuse(rule.path, "it would show the host's /proc");
    }
    const bool devices = is_below(rule.path, "/dev") && !is_below(rule.path + '/', "/dev/shm");
    tree.bind(rule.path, rule.kind, source,
              (rule.access == Access::write ? kBindWritable : 0) | (devices ? kBindDevices : 0));
  }
}

/// The host's /proc and /dev as a whole are never shown; parts of the fresh /proc can be hidden.
bool is_superseded(const PathRule& rule) {
  return rule.path == "/proc" || rule.path == "/dev" ||
         (is_below(rule.path, "/proc") && rule.access != Access::hidden);
}

}  // namespace

std::vector<MountStep> plan_mounts(const std::vector<PathRule>& rules, std::string_view terminal) {
  // Sorted here again, because a parent mounted after its child would uncover it.
  std::map<std::string_view, const PathRule*> sorted;
  for (const PathRule& rule : rules) {
    require_normal(rule.path);
    if (is_superseded(rule)) continue;
    if (!sorted.emplace(rule.path, &rule).second) refuse(rule.path, "it has two rules");
  }

  Tree tree;
  if (const auto root = sorted.extract("/")) {
    if (root.mapped()->kind != Kind::folder) refuse("/", "the root must be a folder");
    add_rule(tree, *root.mapped(), rules);
  } else {
    tree.empty("/", Kind::folder, kOpenFolder);
  }
  tree.mount_kernel(MountOp::proc, "/proc");
  add_devices(tree, terminal);
  for (const auto& [path, rule] : sorted) add_rule(tree, *rule, rules);
  return std::move(tree.steps);
}

}  // namespace odh::sandbox
