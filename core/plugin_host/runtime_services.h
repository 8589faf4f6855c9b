#pragma once

#include <odh/json.h>
#include <odh/process.h>

// The host's JSON and process services.
namespace odh::plugin_host {

const odh_json* json_service();
/// Null on a system that has no runtimes.
const odh_process* process_service();

}  // namespace odh::plugin_host
