#pragma once

#include <string>

#include "environments/site.h"

// What follows when a person answers a start that waits.
namespace odh::environments {

/// Approves the checkout's settings, and runs each start that waited for them. Returns those
/// environments. Throws Blocked, with the settings of now, if they have another fingerprint.
Json::Array approve_and_resume(const Site& site, const std::string& fingerprint);

/// Forgets a request, and every start that waits for it.
void keep_stopped(const Context& context, const std::string& fingerprint);

/// Answers a question of any kind. False if it is gone.
bool answer(const Context& context, std::int64_t id, const std::string& choice);

}  // namespace odh::environments
