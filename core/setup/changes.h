#pragma once

#include <map>
#include <optional>
#include <string>

#include "setup/document.h"

namespace odh::setup {

/// The JSON files of one agent that setup edits, with a journal of what it did to them.
/// Nothing is written before `save`.
class Changes {
 public:
  Changes(std::string journal, Document::Recogniser is_ours);

  /// A file that is missing or blank counts as an empty object.
  Document& open(const std::string& path);

  /// Document::revert for every file in the journal.
  void revert(const Path& path = {});
  bool has_journal() const { return !remembered_.as_object().empty(); }

  /// Writes the files that changed, and returns their paths. One that setup made is removed once
  /// it is empty again. With `forget`, so is the journal.
  Strings save(bool forget);

 private:
  struct File {
    std::optional<std::string> on_disk;
    Json blank;  ///< What it was before it held JSON: its text, or false if it was missing.
    Document document;

    std::optional<std::string> wanted() const;
  };

  std::string journal_;
  Document::Recogniser is_ours_;
  Json remembered_ = Json::Object{};
  std::map<std::string, File> files_;
};

/// A file of an agent's, or nothing if it does not exist.
std::optional<std::string> read_settings(const std::string& path);

/// Writes through links, and keeps the file's mode and its other names. Nothing removes the file.
/// Returns whether that changed it.
bool write_settings(const std::string& path, const std::optional<std::string>& text);

}  // namespace odh::setup
