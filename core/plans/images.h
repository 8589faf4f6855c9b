#pragma once

#include <string>

#include "base/file_lock.h"
#include "features/install.h"
#include "plans/plan.h"

namespace odh::plans {

/// Builds a plan's image, each step on top of the last.
class ImageSteps {
 public:
  /// Builds the plan's Dockerfile, if it has one.
  ImageSteps(const Plan& plan, const runtimes::Runtime& runtime, bool fresh,
             const Sources& sources);

  void install_features(const std::vector<Feature>& list, const features::Users& users);
  /// Gives `user` the ids of whoever runs odh.
  void align_ids(const std::string& user);

  const runtimes::Image& image() const { return image_; }

 private:
  /// Runs `steps` as root, unless the engine has the result. `inputs` stands for what
  /// `write_context` writes.
  void extend(const std::string& kind, const std::string& steps, const Strings& inputs,
              const std::function<void(const std::string& folder)>& write_context);

  LockFile turn_for(const std::string& tag) const;

  const Plan& plan_;
  const runtimes::Runtime& runtime_;
  const bool fresh_;
  const Sources& sources_;
  runtimes::Image image_;
  std::string name_;  ///< BuildKit cannot start from an id.
  /// A project's checkouts share the Dockerfile's tag, which must stay while steps are added to it.
  std::optional<LockFile> turn_;
};

}  // namespace odh::plans
