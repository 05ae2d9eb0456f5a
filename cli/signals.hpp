// Ctrl-C, SIGTERM, SIGHUP and a closed pipe stop a job at its next page or frame. The process then dies of
// that signal, as its caller expects.
#pragma once

namespace pixkiln::cli {

/// A signal that was being ignored stays so. A job that is stuck, as on a pipe that nobody reads, is ended
/// after a second, with its outputs given up.
void catch_signals();
bool was_signalled();
void die_if_signalled();

}  // namespace pixkiln::cli
