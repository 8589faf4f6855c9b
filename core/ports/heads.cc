#include "ports/heads.h"

#include "access/cookies.h"
#include "base/text.h"
#include "egress/failure.h"

namespace odh::ports {
namespace {

constexpr std::string_view kEndOfLine = "\r\n";

void end_line(std::string& text) {
  text.pop_back();
  if (text.ends_with('\r')) text.pop_back();
  if (text.starts_with("HTTP/") && text.size() == std::string_view("HTTP/1.1 200").size())
    text += ' ';
  if (!text.empty()) text += kEndOfLine;
}

}  // namespace

egress::Task<std::string> read_head(egress::Stream& from, std::string text) {
  while (!text.ends_with(egress::kEndOfHead)) {
    if (from.buffered().empty()) {
      const bool open = co_await from.fill();
      if (!open && text.empty()) break;
      if (!open) throw Error("the connection ended too early");
    }
    const std::size_t end = from.buffered().find('\n');
    text += from.take(end == std::string_view::npos ? SIZE_MAX : end + 1);
    if (end != std::string_view::npos) end_line(text);
    if (text.size() > egress::kMaxHeadBytes) {
      throw egress::Failure(egress::Failure::Kind::too_large, "the headers are longer than 64 KiB");
    }
  }
  co_return text;
}

std::string cleaned_head(std::string_view text, const egress::HttpHead& head) {
  std::string cleaned(text.substr(0, text.find('\n') + 1));
  for (const auto& [name, value] : head.fields) {
    const std::string lower = to_lower(name);
    if (lower.starts_with("set-cookie") && access::sets_own_cookie(value)) continue;
    const std::string kept = lower == "cookie" ? access::without_own_cookies(value) : value;
    if (kept.empty() && !value.empty()) continue;
    cleaned.append(name).append(": ").append(kept).append(kEndOfLine);
  }
  return cleaned.append(kEndOfLine);
}

}  // namespace odh::ports
