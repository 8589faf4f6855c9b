// odh.json/1 in C++. json.h states the contract.
#pragma once

#include "host.hpp"
#include "json.h"

namespace odh::sdk {

inline Strings read_json(const Host& host, std::string_view json, std::string_view key) {
  Collector<Strings> items;
  throw_on_failure([&](const odh_sink* error) {
    return host.service<odh_json>(ODH_JSON_ID).read(borrow(json), borrow(key), items.sink(), error);
  });
  return items.take();
}

}  // namespace odh::sdk
