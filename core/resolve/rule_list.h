#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/files.h"
#include "policy/file_rules.h"
#include "resolve/inputs.h"

namespace odh::resolve {

/// Collects one run's rules, turning the paths that people write into real ones.
class RuleList {
 public:
  using Effect = policy::Effect;
  using ReasonId = std::uint32_t;

  explicit RuleList(const Inputs& inputs);

  ReasonId reason(std::string rule, std::string remedy = {});

  /// `path` may start with "~" or be relative to the workspace.
  std::string absolute(std::string_view path) const;
  ResolvedPath resolve(std::string_view path);
  FileType type_of(const std::string& real_path);

  /// Does nothing for a path that does not exist.
  void allow_existing(std::string_view path, Effect effect, ReasonId why);
  /// False, with a notice, if the path leads through a link that a command could have made.
  bool allow(const ResolvedPath& path, Effect effect, ReasonId why);
  /// Also pins every link on the way, so that the path cannot be made to lead elsewhere.
  void deny(std::string_view path, Effect effect, ReasonId why, bool locked = false);
  /// Makes exactly this name read-only, and not what it may link to.
  void pin(const std::string& real_path, ReasonId why);
  /// Takes back the denials so far of exactly this path, and keeps out later ones. For
  /// deny_write, also lifts the protection of names and of git below it.
  void lift(std::string_view path, Effect effect);
  /// Makes a path deniable again: the later of two entries wins.
  void unlift(std::string_view path, Effect effect);

  /// Whether it lies in a folder that is granted for writing, whatever is denied there.
  bool could_be_made(const std::string& real_path) const;

  bool is_usual_temp(const std::string& real_path) const {
    return contains(usual_temp_, real_path);
  }
  const std::string& home() const { return home_; }  ///< Real.

  policy::FileRules rules;
  std::map<std::string, std::string> links;    ///< Links that granted paths need, with their text.
  std::map<std::string, std::string> sources;  ///< Paths that show a folder of odh's instead.
  Strings notices;

 private:
  /// A link on the way that lies where commands write, or null.
  const std::string* planted_link(const ResolvedPath& path) const;
  /// The real path, unless a command could choose where it leads.
  std::string lifted_path(std::string_view path);

  const Inputs& inputs_;
  std::unordered_map<std::string, FileType> types_;
  std::string home_;
  Strings writable_, usual_temp_;
  std::set<std::pair<std::string, Effect>> lifts_;
};

}  // namespace odh::resolve
