#pragma once

namespace tokload::cli {

/// The whole command, as `main` would be called. Returns the exit status.
int run_command(int argc, const char* const* argv);

}  // namespace tokload::cli
