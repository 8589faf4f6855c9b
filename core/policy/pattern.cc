#include "policy/pattern.h"

#include "base/spelling.h"
#include "base/text.h"
#include "policy/glob.h"

namespace odh::policy {
namespace {

std::vector<std::string_view> names_in(std::string_view pattern) {
  std::vector<std::string_view> names = split(pattern, '/');
  std::erase(names, ".");
  return names;
}

bool is_any_folders(std::string_view name) {
  return name.size() > 1 && name.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace

Pattern::Pattern(std::string_view text, System system) : system_(system) {
  using Kind = Segment::Kind;
  lifts_ = text.starts_with('!');
  if (lifts_) text.remove_prefix(1);
  folders_only_ = text.ends_with('/');
  if (folders_only_) text.remove_suffix(1);
  if (text.find('/') == std::string_view::npos) segments_.push_back({Kind::any_folders});
  for (const std::string_view name : names_in(text)) {
    const std::size_t special = name.find_last_of("*?[\\");
    if (is_any_folders(name)) {
      segments_.push_back({Kind::any_folders});
    } else if (special == std::string_view::npos) {
      segments_.push_back({Kind::literal, std::string(name)});
    } else if (special == 0 && name[0] == '*') {
      segments_.push_back({Kind::suffix, std::string(name.substr(1))});
    } else {
      segments_.push_back({Kind::glob, std::string(name)});
    }
  }
  // "a/**" is everything inside a, and not a itself.
  if (!segments_.empty() && segments_.back().kind == Kind::any_folders) {
    segments_.push_back({Kind::suffix, ""});
  }
}

bool Pattern::matches(const Segment& segment, std::string_view name) const {
  const auto fits = [&](std::string_view text, std::string_view subject) {
    if (segment.kind == Segment::Kind::literal) return subject == text;
    return segment.kind == Segment::Kind::suffix ? subject.ends_with(text)
                                                 : glob_matches(text, subject);
  };
  // Folding alone would take names away from a set such as [!A-Z].
  return fits(segment.text, name) || (system_ != System::gnu_linux &&
                                      fits(folded(segment.text, system_), folded(name, system_)));
}

bool Pattern::matches(Names path, bool is_folder) const {
  if (path.empty() || segments_.empty() || (folders_only_ && !is_folder)) return false;
  if (!matches(segments_.back(), path.back())) return false;
  // Only the latest "**" is ever retried, which keeps the time to names x segments.
  std::size_t segment = 0, name = 0, retry_segment = 0, retry_name = 0;
  while (name < path.size()) {
    const bool more = segment < segments_.size();
    if (more && segments_[segment].kind == Segment::Kind::any_folders) {
      retry_segment = ++segment;
      retry_name = name;
    } else if (more && matches(segments_[segment], path[name])) {
      ++segment;
      ++name;
    } else if (retry_segment != 0) {
      segment = retry_segment;
      name = ++retry_name;
    } else {
      return false;
    }
  }
  return segment == segments_.size();
}

std::vector<std::string> patterns_below(std::string_view text, Names way) {
  const std::string sign = text.starts_with('!') ? "!" : "", end = text.ends_with('/') ? "/" : "";
  const std::string_view body = text.substr(sign.size(), text.size() - sign.size() - end.size());
  const std::vector<std::string_view> names = names_in(body);
  const bool at_any_depth = names.size() == 2 && is_any_folders(names[0]);
  if (at_any_depth || body.find('/') == std::string_view::npos) return {std::string(text)};
  // Wherever the first segments match the way, the rest applies from there.
  std::vector<std::string> below;
  std::string head;
  for (auto name = names.begin(); name != names.end(); ++name) {
    head.append("/").append(*name);
    const Strings rest(is_any_folders(*name) ? name : name + 1, names.end());
    if (!rest.empty() && Pattern(head).matches(way, true)) {
      below.push_back((sign + "/").append(join(rest, "/")).append(end));
    }
  }
  return below;
}

int last_match(const std::vector<Pattern>& patterns, Names path, bool is_folder) {
  int position = static_cast<int>(patterns.size()) - 1;
  while (position >= 0 && !patterns[position].matches(path, is_folder)) --position;
  return position;
}

}  // namespace odh::policy
