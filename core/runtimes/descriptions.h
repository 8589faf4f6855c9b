#pragma once

#include "runtimes/runtime.h"

// The JSON of odh.runtime/1.
namespace odh::runtimes {

/// Without the members that are empty or false.
Json request_of(Json::Object members);
Json request_of(const Build& build);
Json request_of(const Workload& workload);
Json request_of(const ServiceFiles& files);

Image image_from(const Json& result);
Location location_from(const Json& result);
Container container_from(const Json& result);

}  // namespace odh::runtimes
