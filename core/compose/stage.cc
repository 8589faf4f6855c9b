#include "compose/stage.h"

#include <algorithm>
#include <filesystem>

#include "base/number.h"
#include "base/path.h"
#include "base/random.h"
#include "compose/documents.h"

namespace odh::compose {
namespace {

constexpr std::string_view kTokenEnd = ".path";

[[noreturn]] void refuse(const std::string& setting) {
  throw UsageError("cannot tell which path of the host " + printable(setting) +
                   " means. Write it in one place, starting with / or ./");
}

HostPath::Use use_at(const Strings& where) {
  if (where[0] == "volumes" || where[2] == "volumes") return HostPath::Use::mount;
  const bool is_context =
      where.size() > 3 && contains({"context", "additional_contexts"}, where[3]);
  return is_context ? HostPath::Use::context : HostPath::Use::file;
}

}  // namespace

bool is_bind_volume(const Json& options) {
  return text_at(options, "o").find("bind") != std::string::npos;
}

bool is_remote_context(std::string_view context) {
  constexpr std::string_view kPrefixes[] = {"https://", "http://",        "git://",
                                            "ssh://",   "github.com/",    "git@",
                                            "service:", "docker-image://"};
  return std::ranges::any_of(kPrefixes, [&](auto prefix) { return context.starts_with(prefix); });
}

Stage::Stage(const std::string& parent) : root_(parent + "/" + to_hex(random_bytes(12))) {
  // A process that was killed leaves its copies behind, and they may hold secrets.
  for (const FolderEntry& entry : list_folder(parent)) {
    std::error_code gone;
    const std::filesystem::path old = join_path(parent, entry.name);
    const auto written = std::filesystem::last_write_time(old, gone);
    if (!gone && std::chrono::file_clock::now() - written > std::chrono::minutes(10)) {
      std::filesystem::remove_all(old, gone);
    }
  }
  make_folders(root_);
}

Stage::~Stage() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string Stage::token_at(std::size_t index) const {
  return root_ + "/" + std::to_string(index) + std::string(kTokenEnd);
}

std::string Stage::token(const Text& path, const std::string& written) {
  require_few_paths(entries_.size() + 1);
  entries_.push_back({path, written});
  return token_at(entries_.size() - 1);
}

std::string Stage::file(const Text& path, const std::string& content) {
  std::string name = token(path);
  replace_file(name, content);
  return name;
}

std::string Stage::folder(const Text& path) {
  std::string name = token(path);
  make_folders(name);
  return name;
}

void Stage::require_tokens(const Json& model) const {
  const auto require = [&](const std::string& path, const std::string& setting) {
    if (!path.starts_with(root_)) refuse(setting);
  };
  for (const auto& [name, service] : members_at(model, "services")) {
    for (const Json& volume : items_at(service, "volumes")) {
      if (text_at(volume, "type") != "bind") continue;
      require(text_at(volume, "source"), "a volume of the service " + name);
    }
    const Json* const build = service.find("build");
    if (build && !is_remote_context(text_at(*build, "context"))) {
      require(text_at(*build, "context"), "the build context of the service " + name);
    }
  }
  for (const auto& [name, volume] : members_at(model, "volumes")) {
    const Json* const options = volume.find("driver_opts");
    if (options && is_bind_volume(*options)) {
      require(text_at(*options, "device"), "the device of the volume " + name);
    }
  }
}

void Stage::restore(Json& value, const Json& parent, Strings& where,
                    std::vector<HostPath>& out) const {
  if (value.is_array()) {
    for (Json& item : value.as_array()) restore(item, value, where, out);
  } else if (value.is_object()) {
    for (auto& [key, item] : value.as_object()) {
      where.push_back(key);
      restore(item, value, where, out);
      where.pop_back();
    }
  }
  if (!value.is_string()) return;
  std::string text = value.as_string();
  for (std::size_t at = 0; (at = text.find(root_ + "/", at)) != text.npos;) {
    const std::size_t start = at + root_.size() + 1, end = text.find(kTokenEnd, start);
    const auto index = static_cast<std::size_t>(
        parse_integer(std::string_view(text).substr(start, end - start)).value_or(-1));
    if (where.size() < 3 || end == text.npos || index >= entries_.size() ||
        text[end + kTokenEnd.size()] == '/') {
      refuse(join(where, "."));
    }
    const Entry& entry = entries_[index];
    std::string real = entry.written;
    const bool is_share = where[0] == "volumes" && real.starts_with("//") &&
                          contains({"cifs", "smb3"}, text_at(parent, "type"));
    if (!is_share || is_bind_volume(parent)) {
      const Json* const read_only = parent.find("read_only");
      const HostPath::Use use = use_at(where);
      const bool is_written = use == HostPath::Use::mount || where.back() == "cache_to";
      out.push_back({use, entry.path.shown, resolve_path(entry.path.real),
                     join({where.begin(), where.begin() + 3}, "."), text_at(parent, "target"),
                     is_written && !(read_only && read_only->as_bool())});
      real = out.back().resolved.real;
    }
    // Compose would be handed another name than the one that was looked at.
    if (valid_utf8(real) != real) refuse(join(where, "."));
    text.replace(at, end + kTokenEnd.size() - at, real);
    at += real.size();
  }
  value = text;
}

std::vector<HostPath> Stage::restore(Json& model) const {
  require_tokens(model);
  std::vector<HostPath> paths;
  Strings where;
  restore(model, model, where, paths);
  return paths;
}

std::string Stage::explain(std::string message) const {
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    message = replace_all(message, token_at(index), entries_[index].path.shown);
  }
  return message;
}

}  // namespace odh::compose
