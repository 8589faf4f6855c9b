#include "plugin_tool/check.h"

#include "base/error.h"

namespace odh::plugin_tool {

void expect(bool holds, const std::string& otherwise) {
  if (!holds) throw Error(otherwise);
}

Finding attempt(std::string name, std::string promise, const std::function<void()>& body) {
  try {
    body();
    return {std::move(name), Finding::Status::ok, std::move(promise)};
  } catch (const std::exception& error) {
    return {std::move(name), Finding::Status::failed, error.what()};
  }
}

}  // namespace odh::plugin_tool
