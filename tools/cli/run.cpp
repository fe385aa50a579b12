// The tokload command: parses the call, runs a subcommand, and turns failures into exit statuses.
#include "run.hpp"

#include <CLI/CLI.hpp>
#include <cstdio>
#include <new>
#include <vector>

#include "advice.hpp"
#include "command.hpp"
#include "output.hpp"
#include "platform.hpp"
#include "tokload/version.hpp"

namespace tokload::cli {
namespace {

constexpr int kBadInput = 1, kWrongCall = 2;

struct Subcommand {
  const char* name;
  const char* summary;
  std::unique_ptr<Command> (*make)();
};

constexpr Subcommand kSubcommands[] = {
    {"encode", "Turn text into token ids", make_encode},
    {"decode", "Turn token ids into text", make_decode},
    {"pack", "Encode a dataset into NumPy files for training", make_pack},
    {"inspect", "Say what a source holds, and why it was read that way", make_inspect},
    {"check", "Find what would break a load or change ids in common runtimes", make_check},
    {"repair", "Write a mended copy of a GGUF, or of a folder's tokenizer", make_repair},
    {"convert", "Write tokenizer.json, a GGUF vocabulary or a compiled file", make_convert},
    {"chat", "Turn a conversation, as JSON on standard input, into token ids", make_chat},
    {"reply", "Turn a model's output, as JSON on standard input, into a message", make_reply},
};

class ParsedArguments final : public Arguments {
 public:
  explicit ParsedArguments(CLI::App& app) : app_(app) {}

  void flag(const char* name, const char* help, bool& target) override {
    app_.add_flag_callback(name, [&target] { target = true; }, help);
  }

  void value(std::string_view usage, const char* help, Count count, Take take) override {
    const std::size_t space = usage.find(' ');
    const std::string name(usage.substr(0, space));
    const auto take_all = [name, take = std::move(take)](const CLI::results_t& values) {
      try {
        for (const std::string& value : values) take(value);
      } catch (const UsageError& error) {
        throw CLI::ValidationError(name, error.what());
      }
      return true;
    };
    CLI::Option* option = app_.add_option(name, take_all, help);
    option->type_name(space == usage.npos ? "" : std::string(usage.substr(space + 1)));
    option->required(count == Count::Required);
    if (count != Count::Repeated) return;
    // An option takes one value each time, which CLI11 then leaves whole even if it is "[CLS]".
    if (name[0] == '-') option->trigger_on_parse();
    if (name[0] != '-') option->expected(0, -1)->allow_extra_args();
  }

 private:
  CLI::App& app_;
};

int report(int status, const char* message) {
  std::fprintf(stderr, "tokload: %s\n", for_terminal(message).c_str());
  return status;
}

int run(int argc, const char* const* argv, Output& out) {
  CLI::App app("Loads a Hugging Face tokenizer in any format.", "tokload");
  app.set_version_flag("--version", "tokload " TOKLOAD_VERSION);
  app.require_subcommand(0, 1);

  std::vector<std::unique_ptr<Command>> commands;
  Command* chosen = nullptr;
  for (const Subcommand& subcommand : kSubcommands) {
    Command* command = commands.emplace_back(subcommand.make()).get();
    CLI::App* parser = app.add_subcommand(subcommand.name, subcommand.summary);
    parser->callback([&chosen, command] { chosen = command; });
    ParsedArguments arguments(*parser);
    command->declare(arguments);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    if (app.get_subcommands().empty() && argc > 1 && argv[1][0] != '-')
      throw UsageError(concat({quote(argv[1]), " is not a subcommand\n\n", app.help()}));
    throw UsageError(concat({printable(error.what()), "\nRun with --help for more."}));
  }
  if (chosen == nullptr) throw UsageError("a subcommand is required\n\n" + app.help());
  const int status = chosen->run(out);
  out.flush();
  return status;
}

}  // namespace

int run_command(int argc, const char* const* argv) {
  try {
    use_binary_streams();
    Output out;
    return run(argc, argv, out);
  } catch (const UsageError& error) {
    return report(kWrongCall, error.what());
  } catch (const Error& error) {
    return report(kBadInput, message_for(error).c_str());
  } catch (const std::bad_alloc&) {
    return report(kBadInput, "out of memory");
  } catch (const std::exception& error) {
    return report(kBadInput, error.what());
  }
}

}  // namespace tokload::cli
