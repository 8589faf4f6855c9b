#pragma once

#include <functional>
#include <optional>

#include "base/windows/handles.h"

// Named pipes, on which one thread can read while another writes. None takes remote clients.
namespace odh {

/// Asked now and then during a wait, which ends if it says yes.
using GiveUp = std::function<bool()>;

/// The pipe that stands for a Unix socket at `path`.
std::string pipe_name_for(const std::string& path);
/// A name that nobody can guess.
std::string fresh_pipe_name();

enum class PipeUse : std::uint8_t {
  single,  ///< One instance, for one client.
  first,   ///< Like `single`, this fails if the name is taken.
  further,
};
Fd create_pipe(const std::string& name, SECURITY_ATTRIBUTES* security, PipeUse use);
bool await_client(int pipe, const GiveUp& give_up);

/// Empty on failure. The server cannot act in the client's name. `flags` are those of CreateFile.
Fd open_pipe(const std::string& name, DWORD flags = FILE_FLAG_OVERLAPPED);

/// How many bytes came; 0 at the end.
std::size_t read_pipe(int pipe, std::span<char> buffer, const GiveUp& give_up = {});
bool write_pipe(int pipe, std::string_view bytes);

}  // namespace odh
