// tokload repair
#include <csignal>

#include "progress.hpp"
#include "written.hpp"

namespace tokload::cli {
namespace {

volatile std::sig_atomic_t caught_signal = 0;

class Repair final : public Command {
 public:
  void declare(Arguments& arguments) override {
    source_.declare(arguments);
    declare_output(arguments, "The GGUF to write or, if SOURCE is not one, a folder", output_,
                   options_);
    arguments.value("--from SOURCE", "The tokenizer that the GGUF was converted from",
                    Arguments::Count::Optional, into(from_));
  }

  int run(Output& out) override {
    options_.load = source_.options();
    options_.from = from_;
    const Written written = write().value();
    if (written.changes.empty()) out << "Nothing needed mending.\n";
    print_written(written, out);
    return 0;
  }

 private:
  /// An interrupted copy is given up in good order, so that its gigabytes do not stay on the disk.
  Result<Written> write() {
    std::optional<Progress> progress;
    options_.progress = [&](std::uint64_t done, std::uint64_t total) {
      if (!progress) {
        progress.emplace(output_, total);
        for (const int signal : {SIGINT, SIGTERM})
          std::signal(signal, [](int caught) { caught_signal = caught; });
      }
      progress->show(done);
      return caught_signal == 0;
    };
    Result<Written> written = repair(source_.path(), output_, options_);
    progress.reset();
    if (caught_signal != 0 && !written) {
      std::signal(caught_signal, SIG_DFL);
      std::raise(caught_signal);
    }
    return written;
  }

  Source source_;
  std::string output_, from_;
  RepairOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_repair() { return std::make_unique<Repair>(); }

}  // namespace tokload::cli
