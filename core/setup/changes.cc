#include "setup/changes.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/files.h"
#include "base/path.h"
#include "base/write_error.h"

namespace odh::setup {
namespace {

namespace fs = std::filesystem;

Json to_json(const std::vector<Edit>& edits) {
  Json::Array list;
  for (const Edit& edit : edits) {
    list.emplace_back(
        Json::Object{{"path", edit.path}, {"before", edit.before}, {"after", edit.after}});
  }
  return list;
}

std::vector<Edit> edits_from(const Json& list) {
  std::vector<Edit> edits;
  for (const Json& edit : list.as_array()) {
    edits.push_back({edit.at("path").as_strings(), edit.at("before").as_string(),
                     edit.at("after").as_string()});
  }
  return edits;
}

/// Root could replace a read-only file, and anyone could through its folder.
void check_writable(const std::string& path) {
  if (!fs::exists(path) ||
      (fs::status(path).permissions() & fs::perms::owner_write) != fs::perms::none) {
    return;
  }
  throw Error(path + " is read-only, so nothing was changed. Make it writable, and try again.");
}

std::string with_empty_object(const std::string& blank) {
  const bool needs_line = blank.find('/') != std::string::npos && !blank.ends_with('\n');
  return blank + (needs_line ? "\n{}\n" : "{}\n");
}

/// For a file whose other names must see the change.
void write_in_place(const std::string& path, const std::string& text) {
  const std::string backup = path + ".before-odh", before = read_settings(path).value_or("");
  replace_file(backup, before);
  // Room is claimed first, so that a full disk leaves the text as it was.
  const std::string room(text.size() - std::min(text.size(), before.size()), ' ');
  if (!(std::ofstream(path, std::ios::binary | std::ios::app) << room << std::flush)) {
    const int code = errno;
    fs::resize_file(path, before.size());
    fs::remove(backup);
    throw_write_error("cannot write", path, code);
  }
  if (!(std::ofstream(path, std::ios::binary | std::ios::in) << text << std::flush))
    throw Error("cannot write " + path + ". Its text is in " + backup + ".");
  fs::resize_file(path, text.size());
  fs::remove(backup);
}

}  // namespace

std::optional<std::string> read_settings(const std::string& path) {
  return read_file(path, 4 << 20);
}

bool write_settings(const std::string& path, const std::optional<std::string>& text) {
  if (read_settings(path) == text) return false;
  check_writable(path);
  const std::string real = resolve_path(path).real;
  if (!text) return fs::remove(real);
  if (link_count(real) > 1) {
    write_in_place(real, *text);
    return true;
  }
  make_folders(std::string(parent_of(real)));
  const fs::perms mode = fs::exists(real) ? fs::status(real).permissions()
                                          : fs::perms::owner_read | fs::perms::owner_write;
  replace_file(real, *text, static_cast<unsigned>(mode));
  fs::permissions(real, mode);
  return true;
}

Changes::Changes(std::string journal, Document::Recogniser is_ours)
    : journal_(std::move(journal)), is_ours_(is_ours) {
  const auto text = read_settings(journal_);
  if (!text) return;
  try {
    remembered_ = parse_json(*text);
    for (const auto& [path, entry] : remembered_.as_object()) edits_from(entry.at("edits"));
  } catch (const Error& error) {
    throw Error(journal_ + " is damaged: " + error.what() + ". Remove it, and try again.");
  }
}

Document& Changes::open(const std::string& path) {
  if (const auto known = files_.find(path); known != files_.end()) return known->second.document;
  const std::optional<std::string> on_disk = read_settings(path);
  std::string text = on_disk.value_or("");
  Json blank;
  std::vector<Edit> edits;
  if (skip_filler(text, 0) == text.size()) {
    blank = on_disk ? Json(text) : Json(false);
    text = with_empty_object(text);
  } else if (const Json* entry = remembered_.find(path)) {
    blank = entry->at("blank");
    edits = edits_from(entry->at("edits"));
  }
  return files_.emplace(path, File{on_disk, blank, {path, text, is_ours_, std::move(edits)}})
      .first->second.document;
}

void Changes::revert(const Path& path) {
  for (const auto& [file, entry] : remembered_.as_object()) open(file).revert(path);
}

std::optional<std::string> Changes::File::wanted() const {
  const std::string earlier = blank.is_string() ? blank.as_string() : "";
  if (blank.is_null() || document.text() != with_empty_object(earlier)) return document.text();
  return blank.is_string() ? std::optional(earlier) : std::nullopt;
}

Strings Changes::save(bool forget) {
  Json::Object journal;
  for (const auto& [path, entry] : remembered_.as_object()) {
    if (!files_.contains(path)) journal.emplace_back(path, entry);
  }
  for (const auto& [path, file] : files_) {
    if (file.wanted() != file.on_disk) check_writable(path);
    if (file.document.edits().empty()) continue;
    journal.emplace_back(
        path, Json::Object{{"blank", file.blank}, {"edits", to_json(file.document.edits())}});
  }
  // The journal is there before the changes and until they are gone, whatever fails in between.
  if (!forget) write_settings(journal_, Json(journal).pretty());
  Strings changed;
  for (const auto& [path, file] : files_) {
    if (file.wanted() != file.on_disk && write_settings(path, file.wanted())) {
      changed.push_back(path);
    }
  }
  if (forget) write_settings(journal_, std::nullopt);
  return changed;
}

}  // namespace odh::setup
