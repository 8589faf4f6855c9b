#pragma once

#include <cstdint>
#include <string>

#include "base/text.h"

namespace odh::plans {

/// The argv that gives `user`, their group and their home folder these ids, in the passwd and group
/// files of the folder `etc`. It leaves alone an id that another user or group has.
Strings id_change_command(const std::string& user, std::uint32_t user_id, std::uint32_t group_id,
                          const std::string& etc);

/// The user that `docker run` arguments select; "" if none.
std::string user_in(const Strings& run_arguments);

}  // namespace odh::plans
