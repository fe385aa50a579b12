// Divides a reply into the regions of its syntax, and hands their text and values to a message.
#pragma once

#include "tokload/detail/chat/reply/call_reader.hpp"
#include "tokload/detail/chat/reply/literal_scanner.hpp"
#include "tokload/detail/chat/reply/message_builder.hpp"
#include "tokload/detail/chat/reply/transform.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// What a request says about its reply.
struct Expectations {
  Tools tools = {};
  bool allows_calls = true;
  std::uint64_t seed = 0;  ///< For the ids of calls.
};

/// It views the syntax and the stops.
///
/// A region whose body turns out faulty is taken back: its opener is text, and the search goes on
/// from there. If that happens twice in one stretch, nothing more opens in it, so no byte is read
/// more than three times.
class Parser {
 public:
  Parser(const Syntax& syntax, const Stops& stops, Expectations expected)
      : syntax_(syntax),
        stops_(stops),
        expected_(std::move(expected)),
        between_(syntax.between ? &syntax.regions[*syntax.between] : nullptr),
        builder_(expected_.seed) {
    for (const Opener& opener : syntax.openers) outside_.add(opener.pattern);
    if (between_ != nullptr && between_->close) outside_.add(*between_->close);
    watch_for_end(outside_);
  }

  /// The reply so far, to which the caller appends whole characters.
  std::string& text() { return text_; }
  MessageBuilder& builder() { return builder_; }
  [[nodiscard]] const ReplyMessage& message() const { return builder_.message(); }
  [[nodiscard]] bool has_finished() const { return message().finish_reason != FinishReason::None; }

  enum class Ending : std::uint8_t { None, OfOutput, OfTurn };

  /// Reads as far as is certain. False past a limit, after which it must not be called again.
  bool advance(Ending ending) {
    if (text_.size() > limits::kReplyBytes) return false;
    const std::size_t added = text_.size() - subject_.text.size();
    steps_.left += static_cast<std::int64_t>(added) * std::int64_t{limits::kReplyStepsPerByte};
    subject_.text = text_;
    subject_.is_final = ending != Ending::None;
    while (!turn_ended_ && !steps_.ran_out() && (open_ ? step_inside() : step_outside())) {
    }
    if (!steps_.ran_out() && (turn_ended_ || subject_.is_final)) finish(ending == Ending::OfTurn);
    return !steps_.ran_out();
  }

 private:
  using Part = Region::Part;

  /// The region that the text is now inside.
  struct Open {
    const Opener& opener;
    const Region& region;
    Range marker;
    Captures captures;
    Search ends;  ///< For its close, if it has one, and then for the turn's.
    LiteralScanner scanner;
  };

  [[nodiscard]] std::string_view text_in(Range range) const {
    return subject_.text.substr(range.begin, range.size());
  }
  [[nodiscard]] std::uint32_t size() const { return to_u32(text_.size()); }

  void watch_for_end(Search& search) const {
    if (syntax_.turn_end) search.add(*syntax_.turn_end);
    if (stops_.pattern) search.add(*stops_.pattern);
  }

  // Each step returns whether there is more to do with the text so far.

  bool step_outside() {
    const std::optional<Search::Match> match = outside_.find(subject_, steps_);
    pass_between(match ? match->range.begin : std::min(outside_.position(), size()));
    if (!match) return false;

    const Range marker = match->range;
    if (match->pattern >= syntax_.openers.size()) {
      turn_ended_ = !stripped(text_in(marker)).empty();
    } else if (const Opener& opener = syntax_.openers[match->pattern]; may_open(opener, marker)) {
      return open(opener, marker), true;
    }
    outside_.restart(subject_.next_char(marker.begin));
    return true;
  }

  [[nodiscard]] bool may_open(const Opener& opener, Range marker) const {
    if (marker.begin == size() || marker.begin < barred_until_) return false;
    if (syntax_.regions[opener.region].part != Part::Calls) return marker.begin >= faulty_until_;
    return expected_.allows_calls && (opener.is_marked || !expected_.tools.empty());
  }

  void open(const Opener& opener, Range marker) {
    const Region& region = syntax_.regions[opener.region];
    end_between();
    read_ = subject_.search_start = marker.end;
    if (region.part == Part::Markup) return leave(marker.begin, marker.end);

    open_.emplace(Open{opener, region, marker, {}, {}, LiteralScanner(region.format.dialect)});
    outside_.collect(open_->captures);
    if (region.close) open_->ends.add(*region.close);
    // Nothing tells where a tag's value ends but the close, so any other marker may be part of it.
    if (!region.format.is_all_tags) watch_for_end(open_->ends);
    open_->ends.restart(marker.end);
    builder_.start_piece(region);
  }

  bool step_inside() {
    const Region& region = open_->region;
    const std::optional<Search::Match> match = open_->ends.find(subject_, steps_);
    const std::uint32_t certain = std::min(open_->ends.position(), size());
    const std::string_view body = text_in({open_->marker.end, certain});
    if (region.streams()) pass(region, certain);

    if (region.ends_with_brackets) {
      if (const std::optional<std::size_t> body_size = open_->scanner.find_end(body)) {
        const std::uint32_t end = open_->marker.end + to_u32(*body_size);
        return close({end, end}, true), true;
      }
    }
    if (!match) {
      if (subject_.is_final) close({size(), size()}, !region.close);
      return subject_.is_final;
    }
    if (region.format.is_bracketed() && open_->scanner.ends_inside_string(body)) {
      open_->ends.restart(subject_.next_char(certain));
    } else if (region.close && match->pattern == 0) {
      open_->ends.collect(open_->captures);
      close(match->range, true);
    } else {
      close({certain, certain}, !region.close);  // The search outside finds the turn's end again.
    }
    return true;
  }

  /// `closer` follows the body. Unless `is_closed`, the body was cut off.
  void close(Range closer, bool is_closed) {
    const Range marker = open_->marker;
    const bool is_sound = open_->region.streams() || deliver({marker.end, closer.begin}, is_closed);
    open_.reset();
    if (is_sound) {
      turn_ended_ = stops_.occur_in(text_in(closer));
      return leave(marker.begin, closer.end);
    }
    if (marker.begin < faulty_until_) barred_until_ = std::max(faulty_until_, closer.end);
    faulty_until_ = std::max(faulty_until_, closer.end);
    read_ = marker.begin;
    subject_.search_start = kNoPlace;
    outside_.restart(marker.empty() ? subject_.next_char(marker.end) : marker.end);
  }

  /// Goes on outside, after a region that lay from `begin` to `end`.
  void leave(std::uint32_t begin, std::uint32_t end) {
    read_ = subject_.search_start = end;
    if (end == begin) barred_until_ = end + 1;  // It would open again.
    outside_.restart(end);
    if (between_ != nullptr) builder_.start_piece(*between_);
  }

  /// Gives the value of the open region to the message, if it is sound.
  bool deliver(Range range, bool is_closed) {
    const Region& region = open_->region;
    const std::string_view body = text_in(range);
    const bool is_call = region.part == Part::Calls;
    if (is_call && !is_closed && !region.format.is_bracketed()) return false;
    if (region.format.is_all_tags && holds_another_call(body)) return false;

    Value captures = Value::object();
    for (const Capture& capture : open_->captures)
      captures.add(capture.name, Value::string(text_in(capture.range)));
    const bool has_no_arguments = is_closed && !region.ends_with_brackets &&
                                  region.layout.kind == CallLayout::Kind::Arguments &&
                                  stripped(body).empty();
    std::optional<Value> value =
        has_no_arguments ? Value::object() : BodyReader(steps_).read(body, region.format);
    if (!value || hides_an_argument(body, *value)) return false;
    return give(region, *std::move(value), captures, open_->opener.is_marked);
  }

  /// Whether `body` starts more of the tools' parameters than `arguments` has. A value that lacks
  /// its closing tag has then run on into the next.
  bool hides_an_argument(std::string_view body, const Value& arguments) {
    const std::optional<Pattern>& start = open_->region.format.tag_start;
    if (!start) return false;
    const Tools& tools = expected_.tools;
    auto left = std::count_if(arguments.items.begin(), arguments.items.end(),
                              [&](const Value& item) { return tools.has_parameter(item.key); });
    for_each_match(*start, body, steps_, [&](Range, const Captures& captures) {
      if (tools.has_parameter(captured(captures, "key", body).value_or(""))) --left;
      return left >= 0;
    });
    return left < 0;
  }

  /// A call that lacks its close would otherwise take the next one for a part of its last value.
  bool holds_another_call(std::string_view body) {
    bool holds = false;
    for (const Opener& opener : syntax_.openers) {
      if (holds || &syntax_.regions[opener.region] != &open_->region) continue;
      if (opener.pattern.is_anchored()) continue;
      for_each_match(opener.pattern, body, steps_, [&](Range, const Captures& captures) {
        holds = expected_.tools.has(captured(captures, "name", body).value_or(""));
        return !holds;
      });
    }
    return holds;
  }

  bool give(const Region& region, Value read, const Value& captures, bool is_marked) {
    std::optional<Value> value = Transformer(captures, steps_).apply(region, std::move(read));
    if (!value) return false;
    if (region.part == Part::Field) return builder_.add_field(region, *std::move(value)), true;
    if (region.part != Part::Calls) {
      builder_.add_text(region.part, value->is_string() ? value->text : value->json(), false);
      return true;
    }
    auto calls = CallReader(region, expected_.tools, steps_).read(*std::move(value), captures);
    const auto is_offered = [this](const ToolCall& call) { return expected_.tools.has(call.name); };
    if (!calls || calls->empty()) return calls && is_marked;
    if (!is_marked && !std::all_of(calls->begin(), calls->end(), is_offered)) return false;
    for (ToolCall& call : *calls) builder_.add_call(std::move(call));
    return true;
  }

  /// Gives the text before `end` to a region that streams.
  void pass(const Region& region, std::uint32_t end) {
    if (end <= read_) return;
    builder_.add_text(region.part, text_in({read_, end}), region.format.strips);
    read_ = end;
  }

  void pass_between(std::uint32_t end) {
    if (between_ != nullptr && between_->streams()) return pass(*between_, end);
    // What a faulty region held is content, even where text between regions is not.
    if (read_ < faulty_until_) {
      const std::uint32_t faulty_end = std::min(end, faulty_until_);
      builder_.add_text(Part::Content, text_in({read_, faulty_end}), true);
      read_ = faulty_end;
    }
    passed_ = end;
  }

  /// Ends a stretch between regions that did not stream.
  void end_between() {
    if (passed_ <= read_) return;
    const std::string_view body = text_in({std::exchange(read_, passed_), passed_});
    if (between_ == nullptr || stripped(body).empty()) return;
    std::optional<Value> value = BodyReader(steps_).read(body, between_->format);
    if (!value || !give(*between_, *std::move(value), Value::object(), true))
      builder_.add_text(Part::Content, body, true);
  }

  void finish(bool is_told_of_end) {
    // A syntax may drop the text between regions, but not a reply that has nothing else.
    if (between_ == nullptr && read_ == 0 && builder_.is_empty())
      builder_.add_text(Part::Content, text_in({0, passed_}), true);
    end_between();
    builder_.finish(turn_ended_ || is_told_of_end, syntax_.defaults);
  }

  const Syntax& syntax_;
  const Stops& stops_;
  Expectations expected_;
  const Region* between_;

  std::string text_;
  Subject subject_;
  Steps steps_;
  Search outside_;  ///< For the openers, and then for the turn's end.
  std::optional<Open> open_;
  MessageBuilder builder_;

  std::uint32_t read_ = 0;    ///< The text before this has gone to the message, or was a marker.
  std::uint32_t passed_ = 0;  ///< The end of text between regions that does not stream.
  std::uint32_t faulty_until_ = 0, barred_until_ = 0;
  bool turn_ended_ = false;
};

}  // namespace tokload::TOKLOAD_DETAIL::reply
