// What the command needs of the system beyond standard C++.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <vector>

namespace tokload::cli {

/// Stops the standard streams from translating line ends.
void use_binary_streams();

/// Reads what has arrived, waiting only if nothing has. Gives 0 at the end, and -1 with errno set.
std::ptrdiff_t read_some(std::FILE* file, char* bytes, std::size_t size);

/// Whether `read_some` would return within a few milliseconds. Takes as long to tell.
bool arrives_soon(std::FILE* file);
/// 0 for a pipe or the like.
std::uint64_t size_of_file(std::FILE* file);

/// Runs `step` with Ctrl-C and other requests to stop held back. From then on, such a request
/// removes the files that `step` returned before it ends the program. No other thread may be
/// running.
void without_interruption(const std::function<std::vector<std::filesystem::path>()>& step);

bool is_terminal(std::FILE* stream);
/// Columns of the terminal on standard output.
std::size_t terminal_width();
/// Columns that a character takes: 0 if it combines, and -1 if it cannot be shown.
int character_width(char32_t code);

}  // namespace tokload::cli
