// odh-yaml: turns the YAML on stdin into the JSON that compose/documents.h describes. It is a
// program so that odh-core need not load the library.
#include <yaml.h>

#include <cstdlib>
#include <memory>
#include <set>

#include "base/fd.h"
#include "base/json.h"
#include "base/number.h"
#include "base/text.h"

namespace odh {
namespace {

constexpr std::size_t kLargest = 1'000'000;
constexpr int kDeepest = 28, kMostAnchors = 1000;
constexpr const char* kTooMuch =
    "with its aliases it is too large or too deep: over 1 MB or 28 levels. Split or flatten it.";

[[noreturn]] void fail(const yaml_mark_t& at, const std::string& why) {
  throw Error(std::to_string(at.line + 1) + ": " + why);
}

std::string text_of(const yaml_node_t& scalar) {
  return {reinterpret_cast<const char*>(scalar.data.scalar.value), scalar.data.scalar.length};
}

bool is_number(std::string text) {
  std::erase(text, '_');
  if (text.starts_with("0o") || text.starts_with("0b")) text.erase(1, 1);
  char* end = nullptr;
  std::strtod(text.c_str(), &end);
  return *end == '\0' && text.find_first_of("0123456789") != text.npos &&
         text.find_first_of(" (") == text.npos;
}

Json plain_value(const std::string& text) {
  if (contains({"", "~", "null", "Null", "NULL"}, text)) return {};
  if (contains({"true", "True", "TRUE"}, text)) return true;
  if (contains({"false", "False", "FALSE"}, text)) return false;
  const auto integer = parse_integer(text);
  if (integer && std::to_string(*integer) == text) return *integer;
  return is_number(text) && !text.starts_with('_') ? Json(Json::Object{{"!", text}}) : Json(text);
}

class Converter {
 public:
  Converter(yaml_document_t& document, std::size_t& size) : document_(document), size_(size) {}

  Json tagged(const yaml_node_t& node, int depth) {
    const std::string tag = reinterpret_cast<const char*>(node.tag);
    if (tag == "!reset") return Json::Object{{tag, Json()}};
    if (tag == "!override") return Json::Object{{tag, value(node, depth + 1)}};
    if (!tag.starts_with("tag:yaml.org,2002:") || tag.ends_with(":binary")) {
      fail(node.start_mark, "it has a tag other than !reset and !override. Remove the tag.");
    }
    return value(node, depth);
  }

 private:
  const yaml_node_t& at(int index) { return *yaml_document_get_node(&document_, index); }

  Json value(const yaml_node_t& node, int depth) {
    size_ += 4 + (node.type == YAML_SCALAR_NODE ? node.data.scalar.length : 0);
    if (depth > kDeepest || size_ > kLargest) {
      fail(node.start_mark, kTooMuch);
    }
    if (node.type == YAML_MAPPING_NODE) return mapping(node, depth);
    if (node.type == YAML_SCALAR_NODE) {
      const bool plain = node.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
      return plain ? plain_value(text_of(node)) : text_of(node);
    }
    Json::Array items;
    const auto& list = node.data.sequence.items;
    for (const int* item = list.start; item != list.top; ++item) {
      items.push_back(tagged(at(*item), depth + 1));
    }
    return items;
  }

  Json mapping(const yaml_node_t& node, int depth) {
    Json::Object members;
    Json::Array merged;
    std::set<std::string> names;
    const auto& pairs = node.data.mapping.pairs;
    for (const yaml_node_pair_t* pair = pairs.start; pair != pairs.top; ++pair) {
      const yaml_node_t& key = at(pair->key);
      if (key.type != YAML_SCALAR_NODE) fail(key.start_mark, "a key is not text. Correct it.");
      const std::string name = text_of(key);
      size_ += name.size();
      if (name.starts_with('!')) fail(key.start_mark, "a key starts with \"!\". Rename it.");
      if (!names.insert(name).second) fail(key.start_mark, "a key is repeated. Remove one.");
      if (name == "<<") {
        const Json others = value(at(pair->value), depth + 1);
        merged = one_or_many(others);
      } else {
        members.emplace_back(name, tagged(at(pair->value), depth + 1));
      }
    }
    for (Json& other : merged) {
      if (!other.is_object()) fail(node.start_mark, "\"<<\" needs mappings. Correct it.");
      for (auto& member : other.as_object()) {
        if (member.first.starts_with('!')) fail(node.start_mark, "\"<<\" has a tag. Remove it.");
        if (names.insert(member.first).second) members.push_back(std::move(member));
      }
    }
    return members;
  }

  yaml_document_t& document_;
  std::size_t& size_;
};

struct Parser : yaml_parser_t {
  explicit Parser(const std::string& text) {
    yaml_parser_initialize(this);
    yaml_parser_set_input_string(this, reinterpret_cast<const unsigned char*>(text.data()),
                                 text.size());
  }
  Parser(const Parser&) = delete;
  ~Parser() { yaml_parser_delete(this); }
};

/// The time that libyaml takes to load a document grows with the square of these.
void check_depth_and_anchors(const std::string& text) {
  Parser parser(text);
  int depth = 0, anchors = 0;
  for (yaml_token_t token; yaml_parser_scan(&parser, &token) && token.type != YAML_NO_TOKEN;) {
    const yaml_token_type_t type = token.type;
    const yaml_mark_t at = token.start_mark;
    yaml_token_delete(&token);
    depth += type == YAML_FLOW_SEQUENCE_START_TOKEN || type == YAML_FLOW_MAPPING_START_TOKEN;
    depth -= type == YAML_FLOW_SEQUENCE_END_TOKEN || type == YAML_FLOW_MAPPING_END_TOKEN;
    if (depth < 0) return;  // Loading says what is wrong.
    if (depth > kDeepest) fail(at, kTooMuch);
    if (type == YAML_ANCHOR_TOKEN && ++anchors > kMostAnchors)
      fail(at, "it has more than 1000 anchors. Use fewer.");
  }
}

Json documents_in(const std::string& text) {
  check_depth_and_anchors(text);
  Parser parser(text);
  Json::Array documents;
  for (std::size_t size = 0;;) {
    yaml_document_t document;
    if (!yaml_parser_load(&parser, &document)) {
      fail(parser.problem_mark,
           std::string(parser.problem ? parser.problem : "out of memory") + ". Correct the YAML.");
    }
    const std::unique_ptr<yaml_document_t, void (*)(yaml_document_t*)> loaded(&document,
                                                                              yaml_document_delete);
    const yaml_node_t* const root = yaml_document_get_root_node(&document);
    if (!root) break;
    documents.push_back(Converter(document, size).tagged(*root, 1));
  }
  return documents;
}

}  // namespace
}  // namespace odh

int main() {
  try {
    const std::string json = odh::documents_in(odh::read_up_to(0, odh::kLargest)).dump();
    if (json.size() > odh::kLargest)
      throw odh::Error("1: it has more than 1 MB as JSON. Split it.");
    odh::write_all(1, json);
    return 0;
  } catch (const odh::Error& error) {
    odh::write_all(2, error.what());
    return 1;
  }
}
