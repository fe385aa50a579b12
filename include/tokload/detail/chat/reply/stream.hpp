#pragma once

#include "tokload/detail/chat/reply/source.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// What Tools needs of a request's value: its strings and booleans, in their places.
inline Value schema_of(const chat::Value& given) {
  using chat::Kind;
  if (given.is(Kind::String)) return Value::string(given.view());
  if (given.is(Kind::Bool)) return Value::scalar(given.integer() != 0 ? "true" : "false");
  Value value = given.is(Kind::Dict)   ? Value::object()
                : given.is(Kind::List) ? Value::list()
                                       : Value();
  for (const chat::Value& item : chat::list_in(given)) value.add({}, schema_of(item));
  for (std::size_t at = 0; value.is_object() && at < given.dict().size; ++at)
    value.add(given.dict().key(at).view(), schema_of(given.dict().value(at)));
  return value;
}

/// Takes the ids or the text of one reply to its parser: what a ReplyParser holds.
class Stream {
 public:
  /// `given` is a ChatRequest or JSON text.
  template <class Given>
  static Result<std::unique_ptr<Stream>> start(const std::shared_ptr<const Source>& source,
                                               const Given& given) {
    TOKLOAD_ASSIGN(const ChatPrompt prompt, source->renderer.render(given));
    chat::Context context(chat::Budget{});
    chat::RequestReader reader(context, source->renderer.options());
    TOKLOAD_ASSIGN(const chat::Request request, reader.read(given));
    const auto variable = [&](std::string_view name) {
      const chat::Value value = find(context, request.variables, chat::String(name));
      return value.is(chat::Kind::String) ? value.view() : std::string_view();
    };

    const Source::SharedSyntax& syntax = request.has_tools ? source->for_tools : source->usual;
    TOKLOAD_TRY(syntax);
    Expectations expected{Tools(schema_of(request.tools)), variable("tool_choice") != "none",
                          std::hash<std::string>()(prompt.text)};
    if (!expected.tools.empty() && (*syntax)->no_calls) return *(*syntax)->no_calls;
    TOKLOAD_ASSIGN(Stops own_stops, stops_with(variable("eos_token"), source->stops));

    auto stream =
        std::make_unique<Stream>(source, **syntax, std::move(own_stops), std::move(expected));
    const bool continues = request.continued.is_set() && is_true(request.continued);
    stream->parser_.text() = opening_in(prompt, continues, **syntax, source->markup());
    return stream;
  }

  /// `own_stops` take the place of the source's, unless there are none.
  Stream(std::shared_ptr<const Source> source, const Syntax& syntax, Stops own_stops,
         Expectations expected)
      : source_(std::move(source)),
        own_stops_(std::move(own_stops)),
        parser_(syntax, own_stops_.pattern ? own_stops_ : source_->stops, std::move(expected)),
        decoder_(source_->decoder),
        masker_(source_->markup()) {}
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  [[nodiscard]] const ReplyMessage& message() const { return parser_.message(); }

  /// The ids before one that is out of range are taken.
  Result<ReplyDelta> push_ids(Span<const TokenId> ids) {
    if (!is_open()) return advance(Ending::None);
    characters_.flush(parser_.text());
    for (const TokenId id : ids) {
      const std::uint8_t traits = source_->traits_of(id);
      if (traits == Source::kIsStop) return end(Ending::OfTurn);
      const Result<std::string_view> text = decoder_.push(id);
      if (!text) return refuse(text.error());
      if (traits == 0) {
        masker_.add(*text, parser_.text());
      } else {
        masker_.flush(parser_.text());
        parser_.text() += *text;
        if ((traits & Source::kIsStop) != 0) return end(Ending::OfTurn);
      }
      if (parser_.text().size() > limits::kReplyBytes) break;
    }
    return advance(Ending::None);
  }

  Result<ReplyDelta> push_text(std::string_view text) {
    if (is_open()) {
      masker_.flush(parser_.text());
      characters_.add(text.substr(0, limits::kReplyBytes + 4), parser_.text());
    }
    return advance(Ending::None);
  }

  Result<ReplyDelta> finish() { return is_open() ? end(Ending::OfOutput) : advance(Ending::None); }

 private:
  using Ending = Parser::Ending;

  /// A request may give its template another end of turn than the tokenizer's.
  static Result<Stops> stops_with(std::string_view eos, const Stops& usual) {
    std::vector<std::string> spellings = usual.spellings;
    if (stripped(eos).empty() || std::count(spellings.begin(), spellings.end(), eos) != 0)
      return Stops();
    spellings.emplace_back(eos);
    Result<Stops> stops = Stops::of(std::move(spellings));
    if (!stops)
      return fail_field(ErrorCode::InvalidArgument, "eos_token", {"is not a token's text"});
    return stops;
  }

  [[nodiscard]] bool is_open() const { return !has_failed_ && !parser_.has_finished(); }

  /// A bad id is no fault if the turn ended before it.
  Result<ReplyDelta> refuse(const Error& error) {
    has_failed_ = !parser_.advance(Ending::None);
    return is_open() ? error : advance(Ending::None);
  }

  Result<ReplyDelta> end(Ending ending) {
    TOKLOAD_ASSIGN(const std::string_view rest, decoder_.flush());
    masker_.add(rest, parser_.text());
    masker_.flush(parser_.text());
    characters_.flush(parser_.text());
    return advance(ending);
  }

  Result<ReplyDelta> advance(Ending ending) {
    if (is_open()) has_failed_ = !parser_.advance(ending);
    if (!has_failed_) return parser_.builder().take_delta();
    if (parser_.text().size() > limits::kReplyBytes)
      return fail(ErrorCode::LimitExceeded,
                  {"the reply is longer than ", limits::kReplyBytes, " bytes"});
    return fail(ErrorCode::LimitExceeded, {"the reply takes too many steps to read in its syntax"});
  }

  std::shared_ptr<const Source> source_;
  Stops own_stops_;
  Parser parser_;
  DecodeStream decoder_;
  MarkerMasker masker_;
  WholeCharacters characters_;
  bool has_failed_ = false;
};

}  // namespace tokload::TOKLOAD_DETAIL::reply
