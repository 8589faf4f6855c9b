#pragma once

#include "common/client.h"

namespace odh::runtime {

/// Moves a model's inline Dockerfiles into private files, which last as long as it does. Without
/// BuildKit, Compose passes over an inline one, and reads the checkout's in its place.
class Dockerfiles {
 public:
  Dockerfiles(const sdk::RuntimeCall& call, json::value& model);

 private:
  struct Files {
    Strings paths;
    ~Files();
  } files_;
};

}  // namespace odh::runtime
