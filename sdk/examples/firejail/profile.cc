// odh's rules start from nothing, and firejail starts from the host's whole tree. So every folder
// on the way to a grant is listed, and whatever else is in it is blacklisted.
#include "profile.h"

#include <filesystem>
#include <map>
#include <set>

namespace {

using namespace odh::sdk;
namespace fs = std::filesystem;

/// firejail expands globs and macros in a path, and rejects some characters. `?` stands in for
/// them: in a denial it can match too much, which is safe, and in a grant it is refused.
std::string line(const std::string& command, const fs::path& path) {
  std::string glob = path;
  for (char& c : glob) {
    const bool special = std::string_view("\\&!?\"'<>%^(){};,*[]$#~").find(c) != std::string::npos;
    if (special || static_cast<unsigned char>(c) <= ' ' || c == '\x7f') c = '?';
  }
  if (command == "read-write" && glob.find('?') != std::string::npos) {
    throw std::runtime_error("firejail cannot name " + path.string() + "; rename it");
  }
  return command + " " + glob + "\n";
}

class Tree {
 public:
  explicit Tree(const std::vector<PathRule>& rules) {
    for (const PathRule& rule : rules) {
      if (rule.kind == Kind::link) continue;
      rules_[rule.path] = rule.access;
      if (rule.access != Access::hidden) open_way_to(rule.path);
    }
    open_way_to("/run/firejail");
  }

  /// `outer` is what the rules give the parent, and `writable` whether it is still mounted so.
  std::string lines(const fs::path& path, Access outer, bool writable) const {
    if (path == "/proc" || path == "/dev" || path == "/run/firejail") return "";  // firejail's own.
    const Access access = rules_.contains(path) ? rules_.at(path) : outer;
    if (access == Access::hidden && !ways_.contains(path)) return line("blacklist", path);

    std::string text;
    if (writable != (access == Access::write)) {
      text = line(writable ? "read-only" : "read-write", path);
    }
    for (const fs::path& child : children(path, access)) {
      text += lines(child, access, access == Access::write);
    }
    return text;
  }

 private:
  void open_way_to(fs::path path) {
    while (path != "/") ways_.insert(path = path.parent_path());
  }

  /// Those that lead to a rule and, in a hidden folder, all others. A link is left alone, since
  /// firejail would blacklist its target.
  std::set<fs::path> children(const fs::path& folder, Access access) const {
    std::set<fs::path> found;
    for (auto rule = rules_.upper_bound(folder); rule != rules_.end(); ++rule) {
      const fs::path first = *rule->first.lexically_relative(folder).begin();
      if (first == "..") break;
      found.insert(folder / first);
    }
    if (access != Access::hidden) return found;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (!entry.is_symlink()) found.insert(entry.path());
    }
    return found;
  }

  std::map<fs::path, Access> rules_;
  std::set<fs::path> ways_;
};

}  // namespace

std::string profile_for(const SandboxRequest& request) {
  return "net none\nipc-namespace\nprivate-dev\ncaps.drop all\nnonewprivs\nseccomp\n" +
         Tree(request.paths).lines("/", Access::hidden, true);
}
