#include "gateway/replies.h"

#include "egress/http_head.h"
#include "read_back.h"

namespace odh::testing {
namespace {

TEST(Quoting, AContainersTextStaysTextInAPage) {
  const std::string text = "Said: " + join(awkward_texts(Alphabet::printable), "");
  const std::string reply = gateway::refusal_reply(
      http::Refusal(502, text),
      egress::parse_request_head("GET / HTTP/1.1\r\nHost: a\r\nAccept: text/html\r\n\r\n"), {});
  const std::size_t start = reply.find("Said: ");
  const std::string up_to_a_tag = reply.substr(start, reply.find('<', start) - start);
  EXPECT_EQ(read_by_python("html", "[html.unescape(given.decode())]", up_to_a_tag), Strings{text});
}

}  // namespace
}  // namespace odh::testing
