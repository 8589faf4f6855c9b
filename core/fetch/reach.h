#pragma once

#include <cstdint>
#include <string_view>

#include "egress/address.h"

// Which addresses a fetch may connect to. A checkout chooses them, and may do so before approval.
namespace odh::fetch {

enum class Reach : std::uint8_t {
  far,    ///< Not this machine, nor a private network.
  named,  ///< Those too, if the server that the reference names is there.
  any,
};

/// On this machine, whose interfaces have `own`, or on a private network.
bool is_near(const egress::Address& address, const egress::Addresses& own);

/// Such as "a cloud metadata address", if no fetch may ever go there. Otherwise empty.
std::string_view forbidden_kind(const egress::Address& address);

}  // namespace odh::fetch
