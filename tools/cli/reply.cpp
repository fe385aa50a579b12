// tokload reply
#include "tokload/reply.hpp"

#include "chat_source.hpp"
#include "output.hpp"
#include "tokload/detail/support/json.hpp"
#include "tokload/detail/support/json_builder.hpp"

namespace tokload::cli {
namespace {

class Reply final : public Command {
 public:
  void declare(Arguments& arguments) override {
    source_.declare(arguments);
    arguments.flag("--stream", "Feed the parser a token at a time; the message is the same",
                   stream_);
    arguments.flag("--deltas", "As --stream, and first print each delta on a line", deltas_);
  }

  int run(Output& out) override {
    const auto [tokenizer, options] = source_.load();
    const ReplySyntax syntax = ReplySyntax::load(tokenizer, options);
    const Result<detail::JsonDocument> input = detail::parse_json(ChatSource::read_input());
    if (!input) throw within("standard input", input.error());
    const detail::Json &request = (*input)["request"], &output = (*input)["output"];
    if (!request.is_object() || !(output.is_string() || output.is_array())) {
      throw fail(ErrorCode::InvalidArgument,
                 {R"(standard input: expected {"request": an object, "output": text or ids})"});
    }

    ReplyParser parser = syntax.start_json(detail::JsonText::copy_of(request).text()).value();
    output.is_string() ? feed_text(output.text(), tokenizer, parser, out)
                       : feed_ids(output, parser, out);
    show(parser.finish(), out);

    ReplyMessage message = parser.message();
    message.fields.push_back(
        {"finish_reason", concat({"\"", name_of(message.finish_reason), "\""})});
    out << message.to_json() << "\n";
    return 0;
  }

 private:
  void show(const Result<ReplyDelta>& delta, Output& out) const {
    if (!delta.value().empty() && deltas_) out << delta->to_json() << "\n";
  }

  void feed_ids(const detail::Json& output, ReplyParser& parser, Output& out) const {
    std::vector<TokenId> ids;
    for (const detail::Json& item : output) {
      const std::optional<TokenId> id =
          item.is_number() ? parse_integer<TokenId>(item.text()) : std::nullopt;
      if (!id)
        throw fail(ErrorCode::InvalidArgument,
                   {"output: item ", ids.size() + 1, " is not a token id"});
      ids.push_back(*id);
    }
    if (!stream_ && !deltas_) return show(parser.push_ids(ids), out);
    for (const TokenId id : ids) show(parser.push(id), out);
  }

  /// The pieces are cut from the text itself, since its ids may decode to another.
  void feed_text(std::string_view text, const Tokenizer& tokenizer, ReplyParser& parser,
                 Output& out) const {
    std::size_t fed = 0;
    if (stream_ || deltas_) {
      const Encoding encoding = tokenizer.encode_full(text).value();
      for (const Offset token : encoding.offsets) {
        if (token.end <= fed) continue;
        show(parser.push_text(text.substr(fed, token.end - fed)), out);
        fed = token.end;
      }
    }
    show(parser.push_text(text.substr(fed)), out);
  }

  ChatSource source_;
  bool stream_ = false, deltas_ = false;
};

}  // namespace

std::unique_ptr<Command> make_reply() { return std::make_unique<Reply>(); }

}  // namespace tokload::cli
