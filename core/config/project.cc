#include "config/project.h"

#include <algorithm>

#include "base/files.h"
#include "base/path.h"
#include "config/document.h"
#include "config/keys.h"

namespace odh::config {
namespace {

constexpr std::size_t kLargestFile = 64 << 10;

std::optional<std::string> read_project_file(const std::string& path) {
  try {
    auto text = read_file(path, kLargestFile);
    // Messages quote the file, so a link must not turn them into a way to read another one.
    if (text && file_type(path) == FileType::link &&
        !is_within(resolve_path(path).real, resolve_path(std::string(parent_of(path))).real)) {
      throw Error(path + " is a link that leaves the workspace. Replace it with a copy.");
    }
    return text;
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

void check_sections(const Json& document, const Source& source) {
  if (!document.is_object()) return;
  for (const auto& [name, value] : document.as_object()) {
    if (name != "sandbox" && (is_section(name) || contains({"plugin", "mcp", "project"}, name))) {
      source.fail(value.line(), "a project can only set \"sandbox\". Move " + quote(name) +
                                    " to your own config file.");
    }
  }
}

}  // namespace

bool ProjectFile::sets(std::string_view key) const {
  return std::ranges::count(settings, key, &Setting::key) > 0;
}

std::optional<ProjectFile> load_project(const std::string& workspace, const std::string& home) {
  const Source source{join_path(workspace, ".odh.json"), home};
  auto text = read_project_file(source.file);
  if (!text) return std::nullopt;
  const Json document = parse_document(*text, source);
  check_sections(document, source);
  Config config = resolve(document, source, Environment());
  std::erase_if(config.settings, [](const Setting& it) { return it.origin == "default"; });
  return ProjectFile{source.file, std::move(*text), std::move(config.sandbox),
                     std::move(config.settings)};
}

}  // namespace odh::config
