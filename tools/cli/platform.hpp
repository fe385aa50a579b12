// What the command needs of the system beyond standard C++.
#pragma once

#include <cstddef>
#include <cstdio>

namespace tokload::cli {

/// Stops the standard streams from translating line ends.
void use_binary_streams();

/// Reads what has arrived, waiting only if nothing has. Gives 0 at the end, and -1 with errno set.
std::ptrdiff_t read_some(std::FILE* file, char* bytes, std::size_t size);

bool is_terminal(std::FILE* stream);
/// Columns of the terminal on standard output.
std::size_t terminal_width();
/// Columns that a character takes: 0 if it combines, and -1 if it cannot be shown.
int character_width(char32_t code);

}  // namespace tokload::cli
