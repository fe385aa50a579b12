#include "platform.hpp"

#include <sys/stat.h>

#include <csignal>

#if defined(_WIN32)
#include <fcntl.h>
#include <io.h>
#else
#include <poll.h>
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

bool arrives_soon(std::FILE* file) { return size_of_file(file) > 0; }

std::uint64_t size_of_file(std::FILE* file) {
  struct _stat64 facts{};
  const bool is_file = _fstat64(_fileno(file), &facts) == 0 && (facts.st_mode & _S_IFREG) != 0;
  return is_file ? static_cast<std::uint64_t>(facts.st_size) : 0;
}

// Windows removes no file that is open, so there the unfinished ones stay under their own names.
void without_interruption(const std::function<std::vector<std::filesystem::path>()>& step) {
  struct Ignored {
    void (*before)(int) = std::signal(SIGINT, SIG_IGN);
    ~Ignored() { std::signal(SIGINT, before); }
  } const ignored;
  step();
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

bool arrives_soon(std::FILE* file) {
  constexpr int kMilliseconds = 10;
  pollfd request{fileno(file), POLLIN, 0};
  return poll(&request, 1, kMilliseconds) > 0;
}

std::uint64_t size_of_file(std::FILE* file) {
  struct stat facts{};
  const bool is_file = fstat(fileno(file), &facts) == 0 && S_ISREG(facts.st_mode);
  return is_file ? static_cast<std::uint64_t>(facts.st_size) : 0;
}

namespace {

constexpr int kStopSignals[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};

/// Changes only while those signals are blocked, and outlasts `main`, as one may come at any time.
auto& unfinished_files = *new std::vector<std::filesystem::path>;

void remove_and_stop(int number) {
  for (const std::filesystem::path& file : unfinished_files) unlink(file.c_str());
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void without_interruption(const std::function<std::vector<std::filesystem::path>()>& step) {
  struct Blocked {
    sigset_t before{};
    Blocked() {
      sigset_t signals{};
      sigemptyset(&signals);
      for (const int number : kStopSignals) sigaddset(&signals, number);
      pthread_sigmask(SIG_BLOCK, &signals, &before);
    }
    ~Blocked() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }
  } const blocked;
  unfinished_files = step();
  for (const int number : kStopSignals) {
    // What the caller ignores, as nohup does, stays ignored.
    if (std::signal(number, unfinished_files.empty() ? SIG_DFL : remove_and_stop) == SIG_IGN)
      std::signal(number, SIG_IGN);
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
