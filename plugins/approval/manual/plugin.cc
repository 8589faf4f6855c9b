#include <odh/approval.hpp>

#include "common/json_object.h"

namespace odh::approval {
namespace {

class Manual {
 public:
  static constexpr std::string_view name = "manual", version = ODH_VERSION;
  static constexpr std::string_view description = "Approvals: a person decides";

  Manual(sdk::Host /*host*/, std::string_view config)
      : wait_ms_(
            JsonObject(config).only({"timeout_seconds"}).duration_ms("timeout_seconds", 60, 3600)) {
  }

  sdk::Decision decide(const sdk::ApprovalRequest& request) const {
    if (!request.is_known_kind()) return {sdk::Verdict::abstain};
    return {sdk::Verdict::ask, "", wait_ms_};
  }

 private:
  std::uint32_t wait_ms_;
};

}  // namespace
}  // namespace odh::approval

ODH_PLUGIN(odh::approval::Manual, odh::sdk::ApprovalInterface)
