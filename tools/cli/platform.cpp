#include "platform.hpp"

#if defined(_WIN32)
#include <fcntl.h>
#include <io.h>
#else
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <clocale>
#include <cwchar>
#endif

namespace tokload::cli {

constexpr std::size_t kUsualWidth = 80;

#if defined(_WIN32)

void use_binary_streams() {
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
}

std::ptrdiff_t read_some(std::FILE* file, char* bytes, std::size_t size) {
  return _read(_fileno(file), bytes, static_cast<unsigned>(size));
}

bool is_terminal(std::FILE* stream) { return _isatty(_fileno(stream)) != 0; }
std::size_t terminal_width() { return kUsualWidth; }
int character_width(char32_t code) { return code < 0x80 ? 1 : -1; }

#else

void use_binary_streams() {}

std::ptrdiff_t read_some(std::FILE* file, char* bytes, std::size_t size) {
  while (true) {
    const std::ptrdiff_t count = read(fileno(file), bytes, size);
    if (count >= 0 || errno != EINTR) return count;
  }
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col
                                                                         : kUsualWidth;
}

int character_width(char32_t code) {
  // The output is UTF-8 even where no locale says so, as in most containers.
  [[maybe_unused]] static const bool has_locale =
      std::setlocale(LC_CTYPE, "C.UTF-8") != nullptr || std::setlocale(LC_CTYPE, "") != nullptr;
  return wcwidth(static_cast<wchar_t>(code));
}

#endif

}  // namespace tokload::cli
