#pragma once

#include <string_view>

// What may go into a Dockerfile or an engine's request as it is, and be one word there.
namespace odh::devcontainer {

/// Not empty, and all ASCII letters, digits or `others`.
bool is_made_of(std::string_view text, std::string_view others);
bool has_control_character(std::string_view text);

/// Whether Podman would take this image from a file of the host, as "oci-archive:/path".
bool names_a_file(std::string_view image);
bool is_image_name(std::string_view text);
/// A name or number, and perhaps a group after a colon.
bool is_user_name(std::string_view text);
bool is_variable_name(std::string_view text);

}  // namespace odh::devcontainer
