// tokload decode
#include <algorithm>
#include <vector>

#include "command.hpp"
#include "json_lines.hpp"
#include "output.hpp"
#include "platform.hpp"
#include "reader.hpp"
#include "source.hpp"
#include "tokload/api/decode_stream.hpp"

namespace tokload::cli {
namespace {

// Brackets and commas too, so that a list can be pasted from Python or JSON.
constexpr std::string_view kIdSeparators = " \t\r\n,[]";
constexpr std::size_t kLongestIdWord = 100;

Status parse_ids(std::string_view text, std::vector<TokenId>& ids) {
  for (std::size_t at = 0; (at = text.find_first_not_of(kIdSeparators, at)) != text.npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(kIdSeparators, at) - at);
    const std::optional<TokenId> id = parse_integer<TokenId>(word);
    if (!id) return fail(ErrorCode::Malformed, {quote(word), " is not a token id"});
    ids.push_back(*id);
    at += word.size();
  }
  return {};
}

/// Appends the ids that have arrived. False at the end.
bool read_ids(Reader& reader, std::vector<TokenId>& ids) {
  const bool more = reader.read();
  if (reader.position() == 0) reader.skip_byte_order_mark();
  // The last word may go on in the next read.
  const std::string_view window = reader.window();
  std::size_t size = window.find_last_of(kIdSeparators) + 1;
  if (!more || window.size() - size > kLongestIdWord) size = window.size();
  const Status parsed = parse_ids(window.substr(0, size), ids);
  if (!parsed) throw within(reader.name(), parsed.error());
  reader.consume(size);
  return more;
}

Result<std::vector<TokenId>> ids_of(const detail::Json& array) {
  if (!array.is_array()) return fail(ErrorCode::Malformed, {"expected a JSON array of ids"});
  std::vector<TokenId> ids;
  for (const detail::Json& item : array) {
    const std::optional<std::int64_t> id = item.integer();
    if (!id || *id != static_cast<TokenId>(*id)) {
      return fail(ErrorCode::Malformed, {"item ", ids.size() + 1, " is not a token id"});
    }
    ids.push_back(static_cast<TokenId>(*id));
  }
  return ids;
}

/// What `ids` add to the stream's text, pushed one at a time.
Result<std::string> push_all(DecodeStream& stream, Span<const TokenId> ids, bool ends) {
  std::string text;
  for (const TokenId id : ids) {
    TOKLOAD_ASSIGN(const std::string_view piece, stream.push(id));
    text += piece;
  }
  if (!ends) return text;
  TOKLOAD_ASSIGN(const std::string_view rest, stream.flush());
  return text.append(rest);
}

class Decode final : public Command {
 public:
  void declare(Arguments& arguments) override {
    source_.declare(arguments);
    arguments.value("ID", "The ids; standard input if there are none", Arguments::Count::Repeated,
                    [this](const std::string& word) { words_.push_back(word); });
    arguments.flag("--skip-special", "Leave out special tokens", options_.skip_special);
    arguments.flag("--clean-up-spaces",
                   "Tidy as transformers does: \"do n't .\" becomes \"don't.\"",
                   options_.clean_up_spaces);
    arguments.flag("--timestamps", "Write a transcript's timestamps", options_.timestamps);
    arguments.flag("--stream", "Feed the streaming decoder one id at a time", stream_);
    arguments.flag("--jsonl", "Read a JSON array on each line, and answer each in JSON", jsonl_);
  }

  int run(Output& out) override {
    const Tokenizer tokenizer = source_.load();
    if (!words_.empty()) {
      decode_arguments(tokenizer, out);
    } else if (jsonl_) {
      decode_lines(tokenizer);
    } else {
      decode_input(tokenizer, out);
    }
    // Piped text is exact, so that it can be compared with what was encoded.
    if (!jsonl_ && is_terminal(stdout)) out << "\n";
    return 0;
  }

 private:
  [[nodiscard]] DecodeStream make_stream(const Tokenizer& tokenizer) const {
    return DecodeStream(tokenizer,
                        {options_.skip_special, {}, options_.timestamps, options_.clean_up_spaces});
  }

  Result<std::string> decode(const Tokenizer& tokenizer, Span<const TokenId> ids) const {
    if (!stream_) return tokenizer.try_decode(ids, options_);
    DecodeStream stream = make_stream(tokenizer);
    return push_all(stream, ids, true);
  }

  void decode_arguments(const Tokenizer& tokenizer, Output& out) const {
    std::vector<TokenId> ids;
    for (const std::string& word : words_) {
      if (const Status parsed = parse_ids(word, ids); !parsed) throw Error(parsed.error());
    }
    const std::string text = decode(tokenizer, ids).value();
    if (jsonl_) {
      out.json_string(text) << "\n";
    } else {
      out << text;
    }
  }

  void decode_input(const Tokenizer& tokenizer, Output& out) const {
    Reader reader(kStandardInput);
    std::vector<TokenId> ids;
    if (!stream_) {
      while (read_ids(reader, ids)) continue;
      out << tokenizer.decode(ids, options_);
      return;
    }
    DecodeStream stream = make_stream(tokenizer);
    for (bool more = true; more; ids.clear()) {
      more = read_ids(reader, ids);
      (out << push_all(stream, ids, !more).value()).flush();
    }
  }

  void decode_lines(const Tokenizer& tokenizer) const {
    Reader reader(kStandardInput);
    answer_json_lines(reader, 1, [&](const detail::Json& value, Output& out) -> Status {
      TOKLOAD_ASSIGN(const std::vector<TokenId> ids, ids_of(value));
      TOKLOAD_ASSIGN(const std::string text, decode(tokenizer, ids));
      out.json_string(text) << "\n";
      return {};
    });
  }

  Source source_;
  DecodeOptions options_;
  std::vector<std::string> words_;
  bool stream_ = false, jsonl_ = false;
};

}  // namespace

std::unique_ptr<Command> make_decode() { return std::make_unique<Decode>(); }

}  // namespace tokload::cli
