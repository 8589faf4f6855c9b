// Host rules, addresses, proxies' URLs, and the names of images and features.
#include "config/masking.h"
#include "egress/upstream.h"
#include "features/reference.h"
#include "target.h"

namespace odh::fuzz {
namespace {

using egress::Address;

void check_host(std::string_view input) {
  if (const auto address = Address::parse(input)) {
    expect(Address::parse(address->text()) == address, "an address's text reads back");
    egress::sensitive_kind(*address, {});
  }
  const auto target = egress::Target::parse(input, 0);
  if (target) {
    expect(egress::Target::parse(target->text(), 0) == target, "a target's text reads back");
    expect(target->address == Address::parse(target->host), "no address passes for a name");
  }
  if (const auto rule = unless([&] { return config::parse_host_pattern(input); })) {
    expect(unless([&] { return config::parse_host_pattern(rule->text()); }) == rule,
           "a rule's text reads back");
    expect(!target || target->host_matches(*rule), "a rule covers the host that is spelled so");
  }
}

void check_proxy(std::string_view input) {
  egress::bypasses(input, *egress::Target::of("a.example", 443));
  egress::bypasses(input, *egress::Target::of("192.0.2.1", 443));
  config::mask_words(std::string(input), ' ');
  if (const auto proxy = unless([&] { return egress::Upstream::parse(input); })) {
    const std::string& line = proxy->authorization;
    expect(line.empty() || line.find_first_of("\r\n") == line.size() - 2, "a login is one line");
  }
}

void check_reference(const std::optional<features::Reference>& it) {
  if (!it || it->kind != features::Reference::Kind::oci) return;
  expect(it->digest.empty() ? !it->tag.empty() : features::is_digest(it->digest),
         "it has a tag or a digest");
  const std::string url = it->place + "/" + it->tag + "/";
  expect(printable(url) == url && url.find_first_of(" ?#@\\") == url.npos &&
             url.find("/../") == url.npos,
         "it stays one path in a registry's URL");
}

void check_references(std::string_view input) {
  check_reference(unless<UsageError>([&] { return features::parse_image(input); }));
  check_reference(unless<UsageError>([&] { return features::parse_reference(input, "/w"); }));
}

const Format kFormats[] = {
    {"http", 'a', check_host},
    {"http", 'u', check_proxy},
    {"http", 'i', check_references},
};

}  // namespace
}  // namespace odh::fuzz
