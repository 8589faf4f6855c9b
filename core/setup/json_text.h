#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "setup/json_spans.h"

// Edits of a JSON text that leave every other byte alone, comments included. Each invalidates the
// spans. Erasing what was inserted gives the earlier text back, but for the blanks in an empty
// container.
namespace odh::setup {

/// `value` as it should be written at `at`: with that line's indentation, and the text's line ends.
std::string render(const std::string& text, std::size_t at, const Json& value);

/// Adds a member or, to a list, an item. It goes before the child at `index`, or last if there is
/// none. Returns where its value, which is `null`, starts.
std::size_t insert_child(std::string& text, const Span& parent, std::size_t index,
                         const std::string& key);

void erase_child(std::string& text, const Span& parent, std::size_t index);

/// Whether the text of a value is a container with nothing in it, not even a comment.
bool is_hollow(std::string_view value);

}  // namespace odh::setup
