#pragma once

#include <string>

#include "gateway/rules.h"
#include "http/message.h"

// What odh itself says under an environment's name. Each is a whole response, and the last.
namespace odh::gateway {

/// A page if the request asks for one, else JSON. The refusal's text may be a container's.
std::string refusal_reply(const http::Refusal& refusal, const HttpHead& request,
                          const access::Secrets& secrets);

/// Sets the environment's cookie, and sends the browser on to `path` there.
std::string welcome_reply(const std::string& environment, const std::string& path,
                          const access::Secrets& secrets);

}  // namespace odh::gateway
