#include "setup/document.h"

#include <algorithm>

#include "base/number.h"
#include "setup/json_text.h"

namespace odh::setup {
namespace {

Path parent_path(const Path& path) {
  return {path.begin(), path.end() - 1};
}

bool enters_list(const std::string& step) {
  return step == kOurs || step.starts_with("={") || parse_integer(step);
}

}  // namespace

std::string item_step(const Json& item) {
  return "=" + item.dump();
}

Path operator+(Path path, const std::string& step) {
  path.push_back(step);
  return path;
}

Document::Document(std::string name, std::string text, Recogniser is_ours, std::vector<Edit> edits)
    : name_(std::move(name)), text_(std::move(text)), is_ours_(is_ours), edits_(std::move(edits)) {
  try {
    if (!parse_json(text_).is_object()) throw JsonSyntaxError("it is not a JSON object", 1);
  } catch (const JsonSyntaxError& error) {
    throw UsageError(name_ + ":" + std::to_string(error.line()) + ": " + error.what() +
                     ". Nothing was changed. Correct it, and try again.");
  }
}

std::string Document::text_of(const Span& span) const {
  return text_.substr(span.value, span.end - span.value);
}

std::size_t Document::index_of(const Span& parent, const std::string& step) const {
  const bool is_object = text_[parent.value] == '{';
  std::size_t index = 0;
  for (; index < parent.children.size(); ++index) {
    const Span& child = parent.children[index];
    if (is_object) {
      if (child.key == step) break;
      continue;
    }
    const Json item = parse_json(text_of(child));
    if (step == kOurs ? is_ours_(item) : step == item_step(item) || step == std::to_string(index)) {
      break;
    }
  }
  return index;
}

std::optional<Span> Document::find(const Path& path) const {
  const Span root = scan_json(text_);
  const Span* at = &root;
  for (const std::string& step : path) {
    const std::size_t index = index_of(*at, step);
    if (index == at->children.size()) return std::nullopt;
    at = &at->children[index];
  }
  return *at;
}

std::string Document::source(const Path& path) const {
  const auto span = find(path);
  return span ? text_of(*span) : "";
}

std::optional<Json> Document::get(const Path& path) const {
  const std::string text = source(path);
  return text.empty() ? std::nullopt : std::optional(parse_json(text));
}

std::string Document::text_at(const Path& path) const {
  const auto value = get(path);
  return value && value->is_string() ? value->as_string() : "";
}

void Document::set(const Path& path, const Json& value, const std::string& next) {
  const std::string before = source(path);
  if (!before.empty() && parse_json(before).dump() == value.dump()) return;
  if (before.empty()) {
    const Path above = parent_path(path);
    const Json empty = enters_list(path.back()) ? Json(Json::Array{}) : Json(Json::Object{});
    if (const auto there = get(above); !there || there->is_null()) set(above, empty);
    const std::string container = source(above);
    if (container.front() != empty.dump().front()) {
      throw UsageError(name_ + ": " + join(above, ".") + " must be " +
                       (empty.is_array() ? "a list" : "an object") +
                       ". Nothing was changed. Correct it, and try again.");
    }
    if (is_hollow(container) && container.size() > 2) {
      edits_.push_back({above, container, empty.dump()});
    }
  }
  if (before.empty()) {
    const Span parent = find(parent_path(path)).value();
    const std::size_t index = next.empty() ? parent.children.size() : index_of(parent, next);
    const std::size_t at = insert_child(text_, parent, index, path.back());
    text_.replace(at, std::string_view("null").size(), render(text_, at, value));
  } else {
    const std::size_t at = find(path).value().value;
    text_.replace(at, before.size(), render(text_, at, value));
  }
  edits_.push_back({path, before, value.dump()});
}

void Document::erase(const Path& path) {
  const auto parent = find(parent_path(path));
  const std::size_t index = parent ? index_of(*parent, path.back()) : 0;
  if (parent && index < parent->children.size()) erase_child(text_, *parent, index);
}

void Document::take_back(const Edit& edit) {
  const auto span = find(edit.path);
  if (!span) return;
  const std::string now = text_of(*span);
  const bool whole_entry = edit.before.empty() && edit.path.back() == kOurs;
  if (parse_json(now).dump() != edit.after && !whole_entry) return;
  if (is_hollow(edit.after) && !is_hollow(now)) return;
  if (edit.before.empty()) {
    erase(edit.path);
  } else {
    text_.replace(span->value, now.size(), edit.before);
  }
}

void Document::revert(const Path& path) {
  const std::vector<Edit> all = std::move(edits_);
  std::vector<Edit> kept;
  for (auto edit = all.rbegin(); edit != all.rend(); ++edit) {
    if (std::ranges::mismatch(path, edit->path).in1 == path.end()) {
      take_back(*edit);
    } else {
      kept.insert(kept.begin(), *edit);
    }
  }
  edits_ = std::move(kept);
}

}  // namespace odh::setup
