#pragma once

#include "common/members.h"

namespace odh::runtime {

struct HiddenArguments {
  std::string dockerfile;
  Strings flags;
  Variables variables;  ///< For the client's environment.
};

/// A client takes a build argument's value from its command line, where every user can read it, or
/// from its own variable of that name, which may be LD_PRELOAD. So each value travels under a name
/// of odh's, and the Dockerfile is changed to declare the real name with that as its only default.
HiddenArguments hide_arguments(std::string_view dockerfile, const Variables& arguments);

}  // namespace odh::runtime
