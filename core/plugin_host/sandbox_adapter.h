#pragma once

#include <memory>

#include "plugin_host/instance.h"
#include "plugin_host/sandbox_backend.h"

namespace odh::plugin_host {

/// Calls an instance's odh.sandbox/1.
class SandboxAdapter final : public SandboxBackend {
 public:
  explicit SandboxAdapter(std::shared_ptr<const Instance> instance, Strings enforces = {})
      : instance_(std::move(instance)), enforces_(std::move(enforces)) {}

  const std::string& name() const override { return instance_->name(); }
  const Strings& enforces() const override { return enforces_; }
  Probe probe() const override;
  LaunchPlan plan(const SandboxRequest& request) const override;

 private:
  std::shared_ptr<const Instance> instance_;
  Strings enforces_;
};

}  // namespace odh::plugin_host
