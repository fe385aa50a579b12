// tokload encode
#include <algorithm>
#include <vector>

#include "command.hpp"
#include "json_lines.hpp"
#include "output.hpp"
#include "parts.hpp"
#include "platform.hpp"
#include "progress.hpp"
#include "reader.hpp"
#include "source.hpp"
#include "token_view.hpp"
#include "tokload/api/limits.hpp"
#include "tokload/api/thread_pool.hpp"
#include "tokload/detail/support/crew.hpp"

namespace tokload::cli {
namespace {

/// Prints the tokens of one text, which may come in several parts.
class TextPrinter {
 public:
  enum class Style { Ids, Count, Offsets, View };

  TextPrinter(const Tokenizer& tokenizer, Style style, Output& out)
      : tokenizer_(tokenizer), style_(style), out_(out), view_(tokenizer, out) {}

  void add_framing(Span<const TokenId> ids) {
    for (const TokenId id : ids) add(id, 0, 0);
  }

  /// `position` is where `part` starts in the whole text.
  Status add_part(std::string_view part, std::uint64_t position, const FullOptions& options) {
    if (style_ == Style::Count) {
      TOKLOAD_ASSIGN(const std::size_t count, tokenizer_.count(part, options));
      count_ += count;
    } else if (style_ == Style::Offsets) {
      TOKLOAD_ASSIGN(const Encoding encoding, tokenizer_.encode_full(part, options));
      for (std::size_t at = 0; at < encoding.ids.size(); ++at) {
        const Offset offset = encoding.offsets[at];
        add(encoding.ids[at], position + offset.begin, position + offset.end);
      }
    } else {
      TOKLOAD_ASSIGN(const std::vector<TokenId> ids, tokenizer_.try_encode(part, options));
      for (const TokenId id : ids) add(id, 0, 0);
    }
    return {};
  }

  /// `name` tells this text from others, if there are any.
  void finish(std::string_view name) {
    const std::string_view space = name.empty() ? "" : " ";
    switch (style_) {
      case Style::Ids: out_ << "\n"; break;
      case Style::Count: out_ << count_ << space << name << "\n"; break;
      case Style::Offsets: out_ << (name.empty() ? "" : "\n"); break;
      case Style::View:
        view_.end_row();
        out_ << count_ << (count_ == 1 ? " token" : " tokens") << (name.empty() ? "" : " in ")
             << name << "\n";
    }
    out_.flush();
  }

 private:
  void add(TokenId id, std::uint64_t begin, std::uint64_t end) {
    switch (style_) {
      case Style::Ids: (count_ == 0 ? out_ : out_ << " ") << id; break;
      case Style::Count: break;
      case Style::Offsets: out_ << id << "\t" << begin << "\t" << end << "\n"; break;
      case Style::View: view_.add(id); break;
    }
    ++count_;
  }

  const Tokenizer& tokenizer_;
  Style style_;
  Output& out_;
  TokenView view_;
  std::uint64_t count_ = 0;
};

class Encode final : public Command {
 public:
  void declare(Arguments& arguments) override {
    using Count = Arguments::Count;
    source_.declare(arguments);
    arguments.value("TEXT", "The text; standard input if there is neither this nor --file",
                    Count::Optional, [this](const std::string& text) { text_ = text; });
    arguments.value("-f,--file FILE", "Encode this file, of any size; repeatable", Count::Repeated,
                    [this](const std::string& file) { files_.push_back(file); });
    arguments.flag("--no-add-special", "Put no BOS or EOS around the text", no_add_special_);
    arguments.flag("--no-parse-special", "Read special tokens as plain text", no_parse_special_);
    arguments.value("--language NAME", "The language of the text, for a model that is told it",
                    Count::Optional, [this](const std::string& name) { language_ = name; });
    arguments.value("--task NAME", "What a model is to do with speech: transcribe or translate",
                    Count::Optional, [this](const std::string& name) { task_ = name; });
    arguments.flag("--target", "The text is a translation, and not what is to be translated",
                   options_.target);
    arguments.flag("--timestamps", "Do not ask for a transcript without timestamps",
                   options_.timestamps);
    arguments.flag("--count", "Print only the number of tokens", count_);
    arguments.flag("--offsets", "Print the bytes that each token came from", offsets_);
    arguments.flag("--jsonl", "Read a JSON string on each line, and answer each in JSON", jsonl_);
    arguments.value("--threads N", "Threads to use; 0 is one for each core (default: 1)",
                    Count::Optional, into(options_.threads));
  }

  int run(Output& out) override {
    if (text_ && !files_.empty()) throw UsageError("give TEXT or --file, not both");
    if (count_ && offsets_) throw UsageError("give --count or --offsets, not both");
    options_.add_special = !no_add_special_;
    options_.parse_special = !no_parse_special_;
    options_.language = language_;
    options_.task = task_;
    if (!text_ && files_.empty()) files_.emplace_back(kStandardInput);
    const Tokenizer tokenizer = source_.load();

    if (text_) check(encode_argument(tokenizer, out), "TEXT");
    for (const std::string& file : files_) {
      Reader reader(file);
      if (jsonl_) {
        answer_json_lines(reader, options_.threads, [&](const detail::Json& value, Output& to) {
          return value.is_string() ? print_json(tokenizer, value.string(), to)
                                   : fail(ErrorCode::Malformed, {"expected a JSON string"});
        });
      } else {
        TextPrinter printer(tokenizer, style(), out);
        check(encode_file(tokenizer, reader, printer), reader.name());
        printer.finish(files_.size() > 1 ? reader.name() : "");
      }
    }
    return 0;
  }

 private:
  static constexpr std::size_t kPartBytes = std::size_t{1} << 20, kMostParts = 64;

  static void check(const Status& status, std::string_view place) {
    if (!status) throw within(place, status.error());
  }

  [[nodiscard]] TextPrinter::Style style() const {
    using Style = TextPrinter::Style;
    if (count_) return Style::Count;
    if (offsets_) return Style::Offsets;
    return is_terminal(stdout) ? Style::View : Style::Ids;
  }

  /// Text to hold at once: a part for each thread.
  [[nodiscard]] std::size_t block_bytes() const {
    return kPartBytes * std::min(detail::thread_count(options_.threads), kMostParts);
  }

  Status encode_argument(const Tokenizer& tokenizer, Output& out) const {
    if (jsonl_) return print_json(tokenizer, *text_, out);
    TextPrinter printer(tokenizer, style(), out);
    TOKLOAD_TRY(printer.add_part(*text_, 0, options_));
    printer.finish("");
    return {};
  }

  /// Encodes up to the last safe cut of each block, so that memory does not grow with the file.
  Status encode_file(const Tokenizer& tokenizer, Reader& reader, TextPrinter& printer) const {
    const std::size_t block = block_bytes();
    while (reader.window().size() < block) {
      if (!reader.read()) return printer.add_part(reader.window(), 0, options_);
    }

    Progress progress(reader.name(), reader.total_bytes());
    const bool shows_progress = count_ || !is_terminal(stdout);
    FullOptions options = options_;
    options.add_special = false;
    const ThreadPool pool(block / kPartBytes);
    if (pool.threads() > 1) options.executor = &pool;
    Carry carry;
    options.carry = &carry;
    // A language or a task changes the framing, but not the token that follows the text.
    TOKLOAD_ASSIGN(const std::vector<TokenId> framing, tokenizer.try_encode("", options_));
    const Info& info = tokenizer.info();
    std::size_t prefix_size = options_.add_special ? info.prefix_ids.size() : 0;
    if (options_.add_special && !info.languages.empty() && !info.suffix_ids.empty()) {
      prefix_size = static_cast<std::size_t>(
          framing.rend() - std::find(framing.rbegin(), framing.rend() - 1, info.suffix_ids[0]) - 1);
    }
    printer.add_framing(Span<const TokenId>(framing).first(prefix_size));
    while (!reader.has_ended()) {
      TOKLOAD_ASSIGN(const std::size_t cut, read_to_safe_cut(reader, tokenizer, block,
                                                             limits::kTextBytes, options.target));
      TOKLOAD_TRY(printer.add_part(reader.window().substr(0, cut), reader.position(), options));
      reader.consume(cut);
      options.continues = true;
      if (shows_progress) progress.show(reader.position());
    }
    printer.add_framing(Span<const TokenId>(framing).from(prefix_size));
    return {};
  }

  Status print_json(const Tokenizer& tokenizer, std::string_view text, Output& out) const {
    // Lines share the threads already, so only a long one is worth threads of its own.
    FullOptions options = options_;
    if (text.size() < kPartBytes) options.threads = 1;
    if (offsets_) {
      TOKLOAD_ASSIGN(const Encoding encoding, tokenizer.encode_full(text, options));
      (out << "{\"ids\": ").json_array(encoding.ids) << ", \"offsets\": ";
      out.json_array(encoding.offsets, [&out](Offset offset) {
        out << "[" << offset.begin << ", " << offset.end << "]";
      }) << "}\n";
    } else {
      TOKLOAD_ASSIGN(const std::vector<TokenId> ids, tokenizer.try_encode(text, options));
      (count_ ? out << ids.size() : out.json_array(ids)) << "\n";
    }
    return {};
  }

  Source source_;
  FullOptions options_;
  std::optional<std::string> text_;
  std::vector<std::string> files_;
  std::string language_, task_;
  bool no_add_special_ = false, no_parse_special_ = false;
  bool count_ = false, offsets_ = false, jsonl_ = false;
};

}  // namespace

std::unique_ptr<Command> make_encode() { return std::make_unique<Encode>(); }

}  // namespace tokload::cli
