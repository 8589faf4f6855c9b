// JSON with comments, and setup's edits of it. The first line has the path to edit.
#include "setup/document.h"
#include "target.h"

namespace odh::fuzz {
namespace {

using setup::Document;

std::string without_blanks(std::string text) {
  std::erase_if(text, [](char c) { return trim({&c, 1}).empty(); });
  return text;
}

void check_edit(std::string_view input) {
  const std::string way = valid_utf8(take_line(input));
  const auto steps = split(way, '/');
  const auto parsed = unless<JsonSyntaxError>([&] { return parse_json(input); });
  if (!parsed) return;
  expect(parse_json(parsed->pretty()).dump() == parse_json(parsed->dump()).dump(),
         "both layouts say the same");
  if (!parsed->is_object() || steps.empty() || steps.size() > 4) return;

  // Setup enters lists only by kOurs, and never replaces a list's other items.
  setup::Path path;
  for (const std::string_view step : steps) path.push_back("k" + std::string(step));
  if (way.ends_with('/')) path.emplace_back(setup::kOurs);
  const Json ours = Json::Object{{"odh", Strings{std::string(90, 'x')}}};
  Document document("file", std::string(input),
                    [](const Json& it) { return it.find("odh") != nullptr; });
  if (!unless<UsageError>([&] { return document.set(path, ours, "knext"), true; })) return;
  parse_json(document.text());
  expect(document.get(path)->dump() == ours.dump(), "what was set is there");

  Document erased = document;
  erased.erase(path);
  parse_json(erased.text());

  document.revert();
  expect(parse_json(document.text()).dump() == parsed->dump(), "reverting restores the values");
  expect(without_blanks(document.text()) == without_blanks(std::string(input)),
         "reverting restores the comments");
}

const Format kFormats[] = {
    {"config", 'j', check_edit},
};

}  // namespace
}  // namespace odh::fuzz
