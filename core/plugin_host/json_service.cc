#include <odh/types.hpp>

#include "base/json.h"
#include "plugin_host/runtime_services.h"

namespace odh::plugin_host {
namespace {

int32_t read(odh_str json, odh_str key, const odh_sink* items, const odh_sink* error) noexcept {
  return sdk::to_status(error, [&] {
    const auto write = [&](const Json& value) {
      sdk::write(items, value.is_string() ? value.as_string() : value.dump());
    };
    const Json whole = parse_json(sdk::view(json));
    const Json* value = key.size == 0 ? &whole : whole.find(sdk::view(key));
    if (value == nullptr || value->is_null()) return;
    if (value->is_array()) {
      for (const Json& item : value->as_array()) write(item);
    } else if (value->is_object()) {
      for (const auto& [name, item] : value->as_object()) {
        sdk::write(items, name);
        write(item);
      }
    } else {
      write(*value);
    }
  });
}

constexpr odh_json kJson{sizeof(odh_json), 0, read};

}  // namespace

const odh_json* json_service() {
  return &kJson;
}

}  // namespace odh::plugin_host
