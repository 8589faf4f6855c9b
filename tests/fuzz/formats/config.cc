// odh's config as INI and JSON, and srt's settings.
#include <algorithm>

#include "config/document.h"
#include "config/masking.h"
#include "config/srt_settings.h"
#include "target.h"

namespace odh::fuzz {
namespace {

const config::Source kSource{"/c/odh", "/home/u"};

std::optional<config::Config> resolved(const Json& document) {
  return unless<UsageError>([&] { return config::resolve(document, kSource, Environment()); });
}

/// Those would be looked up on the disk.
bool has_globs(const Json& value) {
  if (value.is_string()) return value.as_string().find_first_of("*?[") != std::string::npos;
  if (value.is_array()) return std::ranges::any_of(value.as_array(), has_globs);
  return value.is_object() &&
         std::ranges::any_of(value.as_object(), [](auto& it) { return has_globs(it.second); });
}

void check_config(std::string_view input) {
  const auto document = unless<UsageError>([&] { return config::parse_document(input, kSource); });
  if (!document) return;
  config::masked("", *document);
  if (const auto config = resolved(*document)) {
    expect(resolved(parse_json(document->pretty())).has_value(), "its JSON twin is valid too");
  }
  if (const Json* files = document->find("filesystem"); files && has_globs(*files)) return;
  config::Config imported;
  unless<UsageError>([&] { return config::apply_srt_settings(imported, *document, kSource); });
}

const Format kFormats[] = {
    {"config", 'c', check_config},
};

}  // namespace
}  // namespace odh::fuzz
