#pragma once

#include <string>

#include "base/files.h"
#include "policy/file_judge.h"

namespace odh::policy {

struct JudgedFile {
  std::string real;  ///< What the verdict is about.
  Verdict verdict;
  FileType type = FileType::missing;
};

/// Judges the file that an absolute path from anyone leads to, however it is spelled. Writing is
/// also denied where git takes commands from. No network share is contacted unless a rule names it.
JudgedFile judge_named_file(const FileJudge& judge, const std::string& path, Disk disk = {});

}  // namespace odh::policy
