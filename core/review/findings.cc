#include "review/findings.h"

#include <algorithm>

#include "base/path.h"
#include "devcontainer/values.h"
#include "plans/layers.h"
#include "resolve/digest.h"
#include "review/visible.h"

namespace odh::review {
namespace {

constexpr std::size_t kLongestShown = 512 << 10, kMostChanges = 10'000;

/// Whether it comes back unchanged from the database, JSON and C strings.
bool is_storable(const std::string& text) {
  return text.find('\0') == text.npos && valid_utf8(text) == text;
}

std::string digest_of(const std::string& content) {
  return std::string(kDigestMark) + to_hex(resolve::sha256(content)) + ")";
}

bool names_variable(const std::string& written, const std::string& name) {
  return std::ranges::any_of(Strings{"${" + name + "}", ":" + name + "}", ":" + name + ":"},
                             [&](auto& form) { return written.find(form) != written.npos; });
}

Json sorted(Json value) {
  if (value.is_array()) {
    for (Json& item : value.as_array()) item = sorted(std::move(item));
  } else if (value.is_object()) {
    std::ranges::sort(value.as_object(), {}, &Json::Object::value_type::first);
    for (auto& [key, item] : value.as_object()) item = sorted(std::move(item));
  }
  return value;
}

}  // namespace

void refuse_host_value(const std::string& what) {
  throw UsageError(what + " cannot come from a variable of the host. Write it out.");
}

bool is_file_key(std::string_view key) {
  return key == "compose.file" || key == "compose.variables" || key == "hostFile";
}

std::string canonical(const Json& value) {
  return value.is_string() ? value.as_string() : sorted(value).dump();
}

Findings::Findings(const plans::Plan& examined) : plan(examined), without_host_(plan.variables) {
  without_host_.host = {};
  without_host_.container_folder =
      plans::container_folder(plan.checkout, plan.layers.back().written, without_host_);
}

void Findings::add(const std::string& key, const std::string& value) {
  if (is_personal) return;
  const approvals::Change change{key,
                                 is_storable(value) ? value : visible(value) + digest_of(value)};
  if (changes_.insert(change).second && !origin.empty()) origins_[change] = origin;
  if (changes_.size() > kMostChanges)
    throw UsageError("the settings make more than 10,000 changes to review. Use fewer.");
}

void Findings::add_file(const std::string& key, const std::string& name, const std::string& content,
                        bool show) {
  show = show && content.size() <= kLongestShown && is_storable(content);
  add(key, visible(name) + (show ? "\n" + content : digest_of(content)));
}

void Findings::add_capability(const std::string& name, bool holds_host_value) {
  if (holds_host_value) refuse_host_value("a capability");
  std::string usual(trim(name));
  for (char& letter : usual) letter = static_cast<char>(std::toupper(letter & 0xff));
  add("capAdd", usual.substr(usual.starts_with("CAP_") ? 4 : 0));
}

void Findings::add_variable(const std::string& name, const std::string& setting) {
  add("hostVariable", setting.empty() ? name : name + " in " + setting);
}

Text Findings::expand(const std::string& written) const {
  return {plan.variables.replace(written), written};
}

Text Findings::settle(const std::string& written) const {
  const devcontainer::Variables defaults{{}, "?", "?", "?"};
  const std::string real = plan.variables.replace(written);
  return {real, defaults.replace(written) == real ? real : written};
}

std::string Findings::without_host(const std::string& written) const {
  return without_host_.replace(written);
}

bool Findings::holds_host_value(const std::string& written) const {
  return without_host(written) != plan.variables.replace(written);
}

ResolvedPath Findings::look(HostPath::Use use, const Text& path, const std::string& setting,
                            bool writable, const std::string& target) {
  compose::require_short_path(path.real);
  compose::require_short_path(path.shown);
  compose::require_few_paths(paths.size() + 1);
  // Some programs take a ".." away before the kernel sees it, which matters after a link.
  const std::string whole = anchored(path.real, plan.checkout.folder);
  ResolvedPath found;
  for (const std::string& form : std::set{whole, absolute_path(whole, "/")}) {
    if (is_personal) personal_paths.insert(paths.size());
    paths.push_back({use, path.shown, resolve_path(form), setting, target, writable});
    if (form == whole) found = paths.back().resolved;
  }
  return found;
}

std::optional<std::string> Findings::read(const ResolvedPath& file, const std::string& shown) {
  std::optional<std::string> content = compose::read_resolved(file, shown, kMostRead);
  if (content) read_.spend(content->size());
  return content;
}

bool Findings::is_in_checkout(const std::string& path) const {
  return is_within(path, plan.checkout.root);
}

bool Findings::is_editable(const std::string& path) const {
  return is_in_checkout(path) || is_within(path, plan.checkout.project) ||
         std::ranges::any_of(paths, [&](const HostPath& other) {
           return other.use == HostPath::Use::mount && other.writable &&
                  is_within(path, other.resolved.real);
         });
}

std::string Findings::without_values(std::string text, const std::string& written) const {
  const bool has_folder = written.find("${containerWorkspaceFolder") != written.npos;
  const std::string folder =
      has_folder ? devcontainer::text_at(plan.layers.back().written, "workspaceFolder") : "";
  for (const auto& [name, value] : plan.variables.host) {
    if (name == "PWD" || !(names_variable(written, name) || names_variable(folder, name))) continue;
    const std::string core = value.substr(0, value.find_last_not_of('/') + 1);
    text = replace_all(text, core, "${" + name + "}");
  }
  // It may be a part of a value.
  const std::string last = "${containerWorkspaceFolderBasename}";
  if (has_folder && holds_host_value(last)) {
    text = replace_all(text, plan.variables.replace(last), last);
  }
  return text;
}

std::string Findings::shown(const std::string& path, const std::string& written) const {
  const std::string home = plan.variables.host.home();
  std::string name = path;
  if (is_in_checkout(path)) {
    name = compose::dotted(path, plan.checkout.folder);
  } else if (home.size() > 1 && is_within(path, home) && without_values(path, written) == path) {
    name = "~" + path.substr(home.size());
  }
  return without_values(name, written);
}

Examination Findings::result() const {
  std::set<std::string> named;
  std::vector<HostPath> mounted;
  for (const HostPath& path : paths) {
    if (path.use == HostPath::Use::mount && path.setting != "build.options")
      mounted.push_back(path);
    if (!path.is_copied()) named.insert(path.resolved.real);
  }
  return {{changes_.begin(), changes_.end()},
          origins_,
          {named.begin(), named.end()},
          mounts,
          followed,
          provider_files,
          inputs,
          mounted};
}

}  // namespace odh::review
