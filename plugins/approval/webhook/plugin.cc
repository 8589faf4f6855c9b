#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/hex.hpp>
#include <ctime>
#include <filesystem>
#include <odh/approval.hpp>
#include <span>

#include "common/json_object.h"
#include "webhook/http_post.h"

namespace odh::approval {
namespace {

std::string hex(std::span<const unsigned char> bytes) {
  return boost::algorithm::hex_lower(std::string(bytes.begin(), bytes.end()));
}

std::string signature(const std::string& secret, const std::string& message) {
  std::array<unsigned char, 32> mac{};
  const auto* bytes = reinterpret_cast<const unsigned char*>(message.data());
  if (!::HMAC(::EVP_sha256(), secret.data(), static_cast<int>(secret.size()), bytes, message.size(),
              mac.data(), nullptr)) {
    throw std::runtime_error("OpenSSL cannot sign the request");
  }
  return "sha256=" + hex(mac);
}

std::string random_id() {
  std::array<unsigned char, 16> bytes{};
  if (::RAND_bytes(bytes.data(), bytes.size()) != 1) {
    throw std::runtime_error("OpenSSL has no random bytes");
  }
  return hex(bytes);
}

std::string body_of(const sdk::ApprovalRequest& request) {
  std::string changes;
  for (const sdk::Change& change : request.changes) {
    changes += changes.empty() ? "{" : ",{";
    changes +=
        "\"key\":" + json_string(change.key) + ",\"value\":" + json_string(change.value) + "}";
  }
  return "{\"id\":" + json_string(random_id()) + ",\"kind\":" + json_string(request.kind) +
         ",\"project\":" + json_string(request.project) +
         ",\"fingerprint\":" + json_string(request.fingerprint) + ",\"changes\":[" + changes + "]}";
}

sdk::Decision decision_in(const JsonObject& answer) {
  using enum sdk::Verdict;
  const std::map<std::string, sdk::Verdict> verdicts = {
      {"allow", allow}, {"deny", deny}, {"ask", ask}, {"abstain", abstain}};
  const auto found = verdicts.find(answer.text("verdict"));
  if (found == verdicts.end()) {
    throw std::runtime_error("the answer's \"verdict\" is not allow, deny, ask or abstain");
  }
  return {found->second, answer.text("reason")};
}

class Webhook {
 public:
  static constexpr std::string_view name = "webhook", version = ODH_VERSION;
  static constexpr std::string_view description = "Approvals: a signed call to your own service";

  Webhook(sdk::Host /*host*/, std::string_view config) {
    const JsonObject settings(config);
    settings.only({"url", "secret", "ca_file", "timeout_seconds"});
    blank_.url = Url::parse(settings.text("url"));
    blank_.ca_file = settings.text("ca_file");
    // OpenSSL would wait on a FIFO, and read a device without end.
    if (std::error_code code;
        !blank_.ca_file.empty() && !std::filesystem::is_regular_file(blank_.ca_file, code)) {
      throw std::runtime_error("its \"ca_file\", " + blank_.ca_file + ", must be a regular file");
    }
    blank_.timeout_ms = settings.duration_ms("timeout_seconds", 10, 30);
    secret_ = settings.text("secret");
    if (secret_.empty()) throw std::runtime_error("it needs a \"secret\" to sign its calls with");
  }

  sdk::Decision decide(const sdk::ApprovalRequest& request) const {
    if (!request.is_known_kind()) return {sdk::Verdict::abstain};
    const std::string now = std::to_string(std::time(nullptr));
    Post post = blank_;
    post.body = body_of(request);
    post.headers = {{"Content-Type", "application/json"},
                    {"X-Odh-Timestamp", now},
                    {"X-Odh-Signature", signature(secret_, now + "." + post.body)}};
    post.timeout_ms = std::min(post.timeout_ms, request.timeout_ms);
    post.is_cancelled = request.is_cancelled;
    return decision_in(JsonObject(send_post(post)));
  }

 private:
  Post blank_;
  std::string secret_;
};

}  // namespace
}  // namespace odh::approval

ODH_PLUGIN(odh::approval::Webhook, odh::sdk::ApprovalInterface)
