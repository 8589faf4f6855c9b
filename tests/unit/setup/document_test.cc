#include "setup/document.h"

#include <gmock/gmock.h>

namespace odh::setup {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Document document_of(const std::string& text, const std::vector<Edit>& edits = {}) {
  return {"a.json", text, [](const Json& item) { return item.dump() == R"("ours")"; }, edits};
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

void edit_all_over(Document& document) {
  document.set({"list", kOurs}, "ours");
  document.set({"deep", "er", "key"}, Json::Object{{"long", std::string(90, 'x')}});
  document.set({"name"}, "new");
  document.set({"first"}, true, "list");
}

TEST(Document, KeepsCommentsAndFollowsTheLayout) {
  Document document = document_of("{\n\t// why\n\t\"a\": [1], // one\n\t\"b\": 2 // two\n}\n");
  document.set({"a", kOurs}, "ours");
  document.set({"c", "d"}, 3);
  EXPECT_EQ(
      document.text(),
      "{\n\t// why\n\t\"a\": [1, \"ours\"], // one\n\t\"b\": 2, // two\n\t\"c\": {\n\t\t\"d\": "
      "3\n\t}\n}\n");
}

TEST(Document, GivesOneResultAndTheBytesBackHoweverTheFileWasSaved) {
  const Strings bodies = {
      R"({"name":"old","kept":1,"list":["x"]})",
      R"({ "name": "old", "kept": 1, "list": [ "x" ] })",
      "{\n  \"name\": \"old\",\n  \"kept\": 1,\n  \"list\": [\n    \"x\"\n  ]\n}\n",
      "{\n  \"name\": \"old\",\n  \"kept\": 1,\n  \"list\": [\n    \"x\",\n  ],\n}",
      R"(// } "
{ /* a */ "name" /* b */ : "old", // c
"kept": 1,
"list": ["x" // ]
] // d,
} // e)",
      "{\n  \"n\\u0061me\": \"ol\\u0064\",\n  \"kept\": 1,\n  \"list\": [\"x\"/**/,/**/]\n\n}\n\n"};
  Document clean = document_of(bodies[0]);
  edit_all_over(clean);
  EXPECT_EQ(clean.source({"list"}), R"(["x", "ours"])");
  for (const std::string& body : bodies) {
    for (const std::string& text : {body, "\xEF\xBB\xBF" + body, replaced(body, "\n", "\r\n")}) {
      SCOPED_TRACE(text);
      Document document = document_of(text);
      edit_all_over(document);
      EXPECT_EQ(parse_json(document.text()).dump(), parse_json(clean.text()).dump());
      if (text.find('\r') != std::string::npos) {
        EXPECT_EQ(replaced(document.text(), "\r\n", "").find('\n'), std::string::npos);
      }
      Document later = document_of(document.text(), document.edits());
      later.revert();
      EXPECT_EQ(later.text(), text);
    }
  }
}

TEST(Document, RestoresEmptyContainers) {
  for (const std::string text :
       {"{}", "{ }", "{\n}\n", "{ // none\n}", "{/* none */}", R"({"list": [ ], "deep": null})",
        "{\"list\": [\n  // none\n], \"deep\": {\n\n}}"}) {
    Document document = document_of(text);
    edit_all_over(document);
    EXPECT_EQ(document.text_at({"list", kOurs}), "ours") << text;
    document.revert();
    EXPECT_EQ(document.text(), text);
  }
}

TEST(Document, KeepsWhatTheUserChangedSince) {
  Document document = document_of(R"({"name": "old"})");
  edit_all_over(document);
  std::string text = replaced(document.text(), R"("new")", R"("mine")");
  text = replaced(text, R"("ours")", R"("before", "ours", "after")");
  text = replaced(text, R"("deep": {)", "\"deep\": { // remark\n");
  Document later = document_of(text, document.edits());
  later.revert();
  EXPECT_EQ(parse_json(later.text()).dump(),
            R"({"name":"mine","list":["before","after"],"deep":{}})");
  EXPECT_THAT(later.text(), HasSubstr("// remark"));
}

TEST(Document, RevertsOnePartAtATime) {
  Document document = document_of("{}");
  document.set({"a", "b"}, 1);
  document.set({"c"}, 2);
  document.revert({"a"});
  EXPECT_EQ(parse_json(document.text()).dump(), R"({"c":2})");
  document.revert();
  EXPECT_EQ(document.text(), "{}");
}

TEST(Document, NamesWhatItCannotEdit) {
  EXPECT_THAT([] { document_of("{\n\"a\" 1}"); }, ThrowsMessage<UsageError>(HasSubstr("a.json:2")));
  EXPECT_THAT([] { document_of("[]"); }, ThrowsMessage<UsageError>(HasSubstr("not a JSON object")));
  EXPECT_THAT([] { document_of(R"({"list": {}})").set({"list", kOurs}, "ours"); },
              ThrowsMessage<UsageError>(HasSubstr("list must be a list")));
}

}  // namespace
}  // namespace odh::setup
