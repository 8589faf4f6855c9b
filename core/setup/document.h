#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agents/opencode_config.h"
#include "base/json.h"
#include "base/text.h"
#include "setup/json_spans.h"

namespace odh::setup {

/// The way to a value. A step into an object is a key. A step into a list is a position, kOurs,
/// or what `item_step` gives: those two still hold after the user has edited the list.
using Path = Strings;
inline constexpr const char* kOurs = "@odh";
std::string item_step(const Json& item);
Path operator+(Path path, const std::string& step);

/// One change, as it is remembered. The values are JSON text; `before` is "" if there was none.
struct Edit {
  Path path;
  std::string before, after;
};

/// A JSON text whose changes can be taken back, also after the user has made others.
class Document {
 public:
  /// Says which item of a list kOurs stands for.
  using Recogniser = bool (*)(const Json& item);

  /// `name` is for messages. Throws UsageError if the text is not a JSON object.
  Document(std::string name, std::string text, Recogniser is_ours, std::vector<Edit> edits = {});

  std::optional<Json> get(const Path& path) const;
  /// The value if it is a string, else "".
  std::string text_at(const Path& path) const;
  /// The value as it is written, or "".
  std::string source(const Path& path) const;

  /// Adds the objects and lists on the way. A new value goes before its sibling `next`, else last.
  /// Throws UsageError if something on the way has the wrong type.
  void set(const Path& path, const Json& value, const std::string& next = "");
  /// This is not remembered.
  void erase(const Path& path);

  /// Takes back the changes at and below `path`. A value that the user has changed since stays.
  void revert(const Path& path = {});

  const std::string& name() const { return name_; }
  const std::string& text() const { return text_; }
  const std::vector<Edit>& edits() const { return edits_; }

 private:
  std::optional<Span> find(const Path& path) const;
  std::size_t index_of(const Span& parent, const std::string& step) const;
  std::string text_of(const Span& span) const;
  void take_back(const Edit& edit);

  std::string name_, text_;
  Recogniser is_ours_;
  std::vector<Edit> edits_;
};

}  // namespace odh::setup
