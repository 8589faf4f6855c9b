#pragma once

namespace odh {

/// From now on a request to stop does not end the process: SIGINT and SIGTERM, or on Windows
/// Ctrl-C, Ctrl-Break and the closing of the console. Call it before the first thread starts.
void hold_stop_signals();

/// Returns once there has been such a request.
void wait_for_stop_signal();

}  // namespace odh
