#include "base/windows/process.h"

#include <algorithm>
#include <cstring>

#include "base/command_line.h"
#include "base/environment.h"
#include "base/error.h"

namespace odh {
namespace {

std::wstring environment_block(const Strings& entries) {
  Environment env(entries);
  if (env.get("SystemRoot").empty()) {  // Winsock cannot start without it.
    wchar_t folder[MAX_PATH];
    env.set("SystemRoot", narrow({folder, ::GetSystemWindowsDirectoryW(folder, MAX_PATH)}));
  }
  std::wstring block;
  for (const std::string& entry : env.entries()) block += widen(entry) + L'\0';
  return block;
}

Handle inheritable(int fd) {
  HANDLE self = ::GetCurrentProcess(), source = handle_of(fd), copy = nullptr;
  if (source == INVALID_HANDLE_VALUE) {
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    copy = ::CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                         &inherited, OPEN_EXISTING, 0, nullptr);
    if (copy == INVALID_HANDLE_VALUE) throw_last_error("cannot open NUL");
  } else if (!::DuplicateHandle(self, source, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS)) {
    throw_last_error("cannot pass a descriptor on");
  }
  return Handle(copy);
}

/// What a child's C library makes its descriptors from: a count, a byte of flags each, the handles.
std::vector<BYTE> descriptor_table(const std::vector<HANDLE>& handles) {
  constexpr BYTE kOpen = 0x01, kPipe = 0x08, kDevice = 0x40;
  const int count = static_cast<int>(handles.size());
  std::vector<BYTE> table(sizeof count + count * (1 + sizeof(HANDLE)));
  std::memcpy(table.data(), &count, sizeof count);
  std::ranges::transform(handles, &table[sizeof count], [&](HANDLE handle) -> BYTE {
    const DWORD type = ::GetFileType(handle);
    return kOpen | (type == FILE_TYPE_PIPE ? kPipe : 0) | (type == FILE_TYPE_CHAR ? kDevice : 0);
  });
  std::memcpy(&table[sizeof count + count], handles.data(), count * sizeof(HANDLE));
  return table;
}

std::wstring with_backslashes(const std::string& path) {
  std::wstring text = widen(path);
  std::ranges::replace(text, L'/', L'\\');
  return text;
}

}  // namespace

Job::Job(Ends ends) : job_(::CreateJobObjectW(nullptr, nullptr)) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  DWORD& flags = limits.BasicLimitInformation.LimitFlags;
  if (ends != Ends::never) flags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  if (ends == Ends::first_with_owner) flags |= JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
  if (!job_ || !::SetInformationJobObject(job_.get(), JobObjectExtendedLimitInformation, &limits,
                                          sizeof limits))
    throw_last_error("cannot create a job");
}

bool Job::adopt(HANDLE process) const {
  return ::AssignProcessToJobObject(job_.get(), process) != 0;
}

void Job::end(int status) const {
  constexpr int kMostLooks = 200;
  ::TerminateJobObject(job_.get(), status);
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION now{};
  for (int look = 0; look < kMostLooks; ++look) {
    ::QueryInformationJobObject(job_.get(), JobObjectBasicAccountingInformation, &now, sizeof now,
                                nullptr);
    if (now.ActiveProcesses == 0) return;
    ::Sleep(5);
  }
}

Child::Child(const SpawnOptions& options, const std::string& folder, DWORD flags) {
  const std::string& program = options.argv.at(0);
  const std::string problem = "cannot start " + printable(program);
  std::wstring line = widen(windows_command_line(options.argv, default_shell()));
  std::wstring env = environment_block(options.env);

  std::vector<Handle> copies;
  std::vector<HANDLE> handles;
  for (std::size_t at = 0; at < std::max<std::size_t>(options.fds.size(), 3); ++at) {
    copies.push_back(inheritable(at < options.fds.size() ? options.fds[at] : -1));
    handles.push_back(copies.back().get());
  }
  std::vector<BYTE> table = descriptor_table(handles);
  STARTUPINFOEXW startup{{.cb = sizeof startup,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .cbReserved2 = static_cast<WORD>(table.size()),
                          .lpReserved2 = table.data(),
                          .hStdInput = handles[0],
                          .hStdOutput = handles[1],
                          .hStdError = handles[2]}};
  // Without this list it would also inherit what other threads are giving their children.
  SIZE_T size = 0;
  ::InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> storage(size);
  startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage.data());
  if (!::InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size))
    throw_last_error(problem);
  const std::shared_ptr<void> cleanup(startup.lpAttributeList, ::DeleteProcThreadAttributeList);

  flags |= CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
  if (options.new_session) flags |= CREATE_NO_WINDOW;
  const std::wstring file = with_backslashes(is_batch_file(program) ? default_shell() : program);
  const std::wstring place = with_backslashes(folder);
  PROCESS_INFORMATION made{};
  if (!::UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                   handles.data(), handles.size() * sizeof(HANDLE), nullptr,
                                   nullptr) ||
      !::CreateProcessW(file.c_str(), line.data(), nullptr, nullptr, TRUE, flags, env.data(),
                        place.empty() ? nullptr : place.c_str(), &startup.StartupInfo, &made)) {
    throw_last_error(problem);
  }
  process_.reset(made.hProcess);
  thread_.reset(made.hThread);
}

Child::~Child() {
  if (thread_) ::TerminateProcess(handle(), 1);
}

void Child::resume() {
  ::ResumeThread(thread_.get());
  thread_.reset();
}

void Child::resume_in(const Job& job) {
  if (!job.adopt(handle())) throw_last_error("cannot put a process into a job");
  resume();
}

std::optional<int> Child::wait(std::int64_t timeout_ms) const {
  const auto patience = static_cast<DWORD>(
      timeout_ms < 0 ? INFINITE : std::min<std::int64_t>(timeout_ms, INFINITE - 1));
  DWORD code = 0;
  if (::WaitForSingleObject(handle(), patience) != WAIT_OBJECT_0) return std::nullopt;
  ::GetExitCodeProcess(handle(), &code);
  return shell_status(static_cast<int>(code));
}

}  // namespace odh
