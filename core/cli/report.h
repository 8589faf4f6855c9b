#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "base/text.h"

// What commands print on stdout. All text is made safe for a terminal.
namespace odh::cli {

void print_lines(const std::string& text);
void print_json(const Json& value);

/// Aligns the cells in columns. A row's last cell may run on, and does not widen its column.
void print_rows(const std::vector<Strings>& rows);

}  // namespace odh::cli
