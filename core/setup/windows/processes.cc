#include "setup/processes.h"

#include "base/windows/handles.h"

namespace odh::setup {

Background::Background(SpawnOptions options) {
  options.new_session = true;
  process_ = spawn(options);
  job_ = reinterpret_cast<std::intptr_t>(::CreateJobObjectW(nullptr, nullptr));
  ::AssignProcessToJobObject(reinterpret_cast<HANDLE>(job_), reinterpret_cast<HANDLE>(process_));
}

Background::~Background() {
  const Handle job(reinterpret_cast<HANDLE>(job_)), process(reinterpret_cast<HANDLE>(process_));
  ::TerminateJobObject(job.get(), 1);
  ::TerminateProcess(process.get(), 1);
}

}  // namespace odh::setup
