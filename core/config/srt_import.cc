#include "config/srt_import.h"

#include "config/masking.h"
#include "config/setting.h"

namespace odh::config {
namespace {

std::string describe(const Json& item) {
  return item.is_string() ? quote(mask_login(item.as_string())) : printable(item.dump());
}

}  // namespace

const Json::Array& SrtKey::items() const {
  if (!value.is_array()) source.fail(value.line(), name + " must be a list in [ ].");
  require_few_items(value.as_array().size(), name, source, value.line());
  return value.as_array();
}

void SrtKey::add(const std::string& key, const Json& entry, const Json& item) const {
  Setting& list = added.try_emplace(key, Setting{key, Json::Array{}, source.origin(value.line())})
                      .first->second;
  // A glob or a pattern can stand for many.
  require_few_items(list.item_origins.size() + 1, key, source, item.line());
  list.value.as_array().push_back(entry);
  list.item_origins.push_back(source.origin(item.line()));
}

void SrtKey::notice(const Json& item, const std::string& text) const {
  config.notices.push_back(source.origin(item.line()) + ": " + printable(name) +
                           (&item == &value ? "" : " " + describe(item)) + " " + text);
}

void SrtKey::each_grant(const std::function<void(const Json&)>& take) const {
  for (const Json& item : items()) {
    try {
      take(item);
    } catch (const Error& error) {
      notice(item, std::string("is not honoured: ") + error.what());
    }
  }
}

void SrtKey::each_denial(const std::function<void(const Json&)>& take) const {
  for (const Json& item : items()) {
    try {
      take(item);
    } catch (const Error& error) {
      source.fail(item.line(), "odh cannot enforce " + name + " " + describe(item) +
                                   ", so it runs nothing: " + error.what());
    }
  }
}

}  // namespace odh::config
