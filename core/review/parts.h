#pragma once

#include "devcontainer/mounts.h"
#include "review/findings.h"

// The steps of an examination, each in the file of its name.
namespace odh::review {

using BuildArguments = std::map<std::string, Text>;

void examine_layers(Findings& findings);
/// The order of the layers' mounts and security options, where one overrides another.
void examine_order(Findings& findings);
/// The config's own build: `build`, and the older `dockerFile` and `context`.
void examine_build(Findings& findings);
void examine_services(Findings& findings);
/// `setting` is "runArgs" or "build.options".
void examine_arguments(Findings& findings, const std::string& setting, const Json& written);
void examine_dockerfile(Findings& findings, const std::string& text,
                        const BuildArguments& arguments);
/// What each container has mounted, and what is followed while one runs. It needs every mount.
void examine_containers(Findings& findings);
/// The files that host commands and flags use. It needs every mount.
void examine_host_files(Findings& findings);
/// Links, the engine's socket and odh's own files. It needs every path.
void examine_paths(Findings& findings, const config::Config& config);

// In mounts.cc.
/// An object as the same mount is written in text, if that is safe to do.
std::string mount_text(const Json& written);
void examine_mount(Findings& findings, const devcontainer::Mount& mount, const std::string& written,
                   const std::string& setting);
/// The folders in options of the mount call, such as "lowerdir=/a:/b". Returns the real path of the
/// one that takes what is written, or "".
std::string examine_volume_options(Findings& findings, const Text& options,
                                   const std::string& setting);

// In options.cc.
/// The files and variables in a value such as "type=local,src=cache" or "id=key,env=KEY".
void examine_fields(Findings& findings, const Text& fields, const std::string& setting);
void examine_security_option(Findings& findings, const Text& option, const std::string& setting,
                             bool holds_host_value);

// In dockerfile_images.cc.
/// Asks if the image is another environment's, or a path of the host.
void examine_image(Findings& findings, const Text& reference);

}  // namespace odh::review
