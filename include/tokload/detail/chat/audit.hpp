// Whether a template writes all that a request says. Templates trim, escape and edit text, so the
// prompt itself cannot tell. A stand-in for the request can: it has the same shape and variables,
// and a number in place of each text, name and set of arguments.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tokload/detail/chat/run_template.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// What a request can say. Reasoning is not among it, since templates drop that by design. The
/// first three are in the order of kMedia.
enum class Said : std::uint8_t {
  Image,
  Audio,
  Video,
  Data,
  Text,
  SystemText,
  TextBesideCall,
  Tool,
  Call,
  LaterCall,
  Arguments,
  Result,
  Documents,
};
inline constexpr std::size_t kKindsSaid = static_cast<std::size_t>(Said::Documents) + 1;

class Audit {
 public:
  struct Piece {
    Said said;
    std::size_t message;   ///< Or which tool it is.
    bool is_numbered;      ///< Otherwise it is found by how the prompt changes without it.
    bool is_bare = false;  ///< A part with nothing but a type.
    bool is_shown = false;
    std::size_t position = 0;  ///< Where its number first is in the prompt.
  };

  /// Leaves `context` failed only if a limit was reached.
  Audit(Context& context, const Program& program, const TokenizerFacts& facts,
        const Request& request, Trace* trace = nullptr)
      : context_(context), program_(program), facts_(facts), request_(request) {
    prompt_ = render(kNowhere, trace);
    if (!prompt_) return;
    read_numbers();
    try_without_each();
  }

  /// The prompt of the stand-in, unless the template refused it.
  [[nodiscard]] const std::optional<String>& prompt() const { return prompt_; }
  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
  [[nodiscard]] bool loses_any() const {
    return prompt_ && std::any_of(pieces_.begin(), pieces_.end(),
                                  [](const Piece& piece) { return !piece.is_shown; });
  }
  /// How often a part is printed as a value, arguments are quoted twice, or a null is printed.
  [[nodiscard]] std::size_t blemishes() const { return blemishes_; }

 private:
  // A piece's number is one of these and its position. Digits outlast changes of case and escapes.
  // The second is the key of a further member of a part, which shows if the part is printed whole.
  static constexpr std::string_view kText = "70391", kWhole = "70392";
  static constexpr std::size_t kDigits = 8;

  Value get(const Value& owner, std::string_view name) { return member(context_, owner, name); }
  Value with(const Value& owner, std::string_view name, const Value& value) {
    return with_member(context_, owner, name, value);
  }

  std::optional<String> render(std::size_t left_out, Trace* trace = nullptr) {
    left_out_ = left_out;
    count_ = 0;
    Request stand_in = request_;
    stand_in.continued = {};
    at_ = 0;
    stand_in.tools = with_each(context_, request_.tools, [this](const Value& tool) {
      const Value brief =
          with_function(context_, tool, [this](const Value& found) { return for_tool(found); });
      ++at_;
      return brief;
    });
    stand_in.messages = {};
    for (at_ = 0; at_ < request_.messages.size && context_.ok(); ++at_)
      context_.push(stand_in.messages, for_message(request_.messages[at_]));
    if (is_true(request_.documents) && note(Said::Documents, false) == left_out_)
      stand_in.documents = Value::none();
    const Result<String> prompt = run_template(context_, program_, facts_, stand_in, trace);
    context_.recover();
    return prompt ? std::optional(*prompt) : std::nullopt;
  }

  /// Gives the position of the next piece.
  std::size_t note(Said said, bool is_numbered) {
    if (count_ == pieces_.size()) pieces_.push_back({said, at_, is_numbered});
    return count_++;
  }

  String number(std::string_view start, std::size_t piece) {
    char digits[kText.size() + kDigits];
    start.copy(digits, start.size());
    for (std::size_t at = sizeof digits; at-- > start.size(); piece /= 10)
      digits[at] = static_cast<char>('0' + piece % 10);
    return context_.keep({digits, sizeof digits}, Origin::Plain);
  }
  String next_number(Said said) { return number(kText, note(said, true)); }

  Value for_text(const Value& text, Said said) {
    return strip_spaces(text.string()).size != 0 ? next_number(said) : text;
  }

  /// The parameters are left out, for speed.
  Value for_tool(const Value& function) {
    if (!get(function, "name").is(Kind::String)) {
      const bool is_left_out = is_true(function) && note(Said::Tool, false) == left_out_;
      return is_left_out ? new_dict(context_) : function;
    }
    if (!no_parameters_.is(Kind::Dict)) {
      no_parameters_ = with(new_dict(context_), "type", String("object"));
      put(context_, no_parameters_.dict(), String("properties"), new_dict(context_));
      put(context_, no_parameters_.dict(), String("required"), List());
    }
    const Value tool = with(function, "name", next_number(Said::Tool));
    if (get(tool, "parameters").is(Kind::Dict))
      put(context_, tool.dict(), String("parameters"), no_parameters_);
    if (is_true(get(tool, "description")))
      put(context_, tool.dict(), String("description"), String("-"));
    return tool;
  }

  Value for_call(const Value& call, Said said) {
    return with_function(context_, call, [&](const Value& function) {
      const Value named = with(function, "name", next_number(said));
      const Value given = get(function, "arguments");
      if (!given.is_set()) return named;
      const Value value = next_number(Said::Arguments);
      const Value arguments = with(new_dict(context_), "a", value);
      if (!given.is(Kind::String)) return with(named, "arguments", arguments);
      const std::string text = concat({R"({"a": ")", value.view(), "\"}"});
      return with(named, "arguments", context_.keep(text, Origin::Plain));
    });
  }

  Value for_message(Value message) {
    const Speaker speaker = speaker_of(context_, message);
    const List calls = calls_of(context_, message);
    const Said said = speaker == Speaker::System ? Said::SystemText
                      : speaker == Speaker::Tool ? Said::Result
                      : calls.size != 0          ? Said::TextBesideCall
                                                 : Said::Text;
    for (const std::string_view name : {"content", "refusal"}) {
      if (const Value content = get(message, name); content.is_set())
        message = with(message, name, for_content(content, said));
    }
    for (const std::string_view name : kReasoningFields) {
      if (!word_in(context_, message, name).empty()) message = with(message, name, String("-"));
    }
    if (const Value call = get(message, "function_call"); call.is(Kind::Dict))
      message = with(message, "function_call", for_call(call, Said::Call));
    if (calls.size == 0) return message;
    return with(message, "tool_calls", with_each(context_, calls, [&](const Value& call) {
                  return for_call(call, &call == calls.begin() ? Said::Call : Said::LaterCall);
                }));
  }

  Value for_content(const Value& content, Said said) {
    const Said as_data = said == Said::Result ? said : Said::Data;
    if (content.is(Kind::String)) return for_text(content, said);
    if (!content.is(Kind::List)) {
      if (content.is(Kind::Dict) && content.dict().size == 0) return content;
      return note(as_data, false) == left_out_ ? String() : content;
    }
    List parts;
    for (const Value& part : content.list()) {
      const Value stand_in =
          part.is(Kind::String) ? for_text(part, said) : for_part(part, said, as_data);
      if (stand_in.is_given()) context_.push(parts, stand_in);
    }
    return parts;
  }

  /// An omitted value for the part that is left out.
  Value for_part(const Value& part, Said said, Said as_data) {
    const std::string_view field = text_field_of(context_, part),
                           type = word_in(context_, part, "type");
    const std::size_t medium = medium_of(context_, part);
    const auto marked = [&](const Value& owner, std::size_t piece) {
      return with(owner, number(kWhole, piece).view(), Value::integer(0));
    };
    if (!is_true(part)) return part;
    if (medium == kNoMedium && !field.empty()) {
      const bool is_reasoning = field == "thinking" || type == "reasoning" || type == "thinking";
      const Value stand_in =
          with(part, field, is_reasoning ? String("-") : for_text(get(part, field), said));
      return type.empty() ? stand_in : marked(stand_in, kNowhere);
    }
    const std::size_t piece =
        note(medium != kNoMedium ? static_cast<Said>(medium) : as_data, false);
    pieces_[piece].is_bare = !type.empty() && part.dict().size == 1;
    if (piece == left_out_) return Value::omitted();
    // Only a tool's result may be data that is meant to be printed.
    return medium != kNoMedium || (!type.empty() && said != Said::Result) ? marked(part, piece)
                                                                          : part;
  }

  void read_numbers() {
    const std::string_view prompt = prompt_->view(), start = kText.substr(0, kText.size() - 1);
    context_.spend_bytes(prompt.size());
    for (std::size_t at = 0; (at = prompt.find("None", at)) != kNowhere; ++at) ++blemishes_;
    for (std::size_t at = 0; (at = prompt.find(start, at)) != kNowhere; ++at) {
      const std::string_view found = prompt.substr(at, kText.size() + kDigits);
      const bool is_whole = starts_with(found, kWhole);
      if (found.size() != kText.size() + kDigits || !(is_whole || starts_with(found, kText)))
        continue;
      std::size_t index = 0;
      for (const char digit : found.substr(kText.size()))
        index = 10 * index + static_cast<std::size_t>(digit - '0');
      if (is_whole) ++blemishes_;
      if (index >= pieces_.size()) continue;
      Piece& piece = pieces_[index];
      if (is_whole) printed_.push_back(index);
      if (is_whole || !piece.is_numbered || piece.is_shown) continue;
      piece.is_shown = true;
      piece.position = at;
      if (piece.said != Said::Arguments) continue;
      if (ends_with(prompt.substr(0, at), "\\\"")) ++blemishes_;
      // Some templates write a call's id in place of its name, since their model puts the name
      // there.
      if (Piece& call = pieces_[index - 1]; !std::exchange(call.is_shown, true)) call.position = at;
    }
  }

  /// A rendering for each would take quadratic time, so of pieces that are alike in kind, in
  /// speaker and in whether they lead their message, the first and the last stand for all.
  void try_without_each() {
    std::map<std::size_t, std::pair<std::size_t, std::size_t>> alike;
    std::size_t message_before = kNowhere;
    for (std::size_t at = 0; at < pieces_.size(); ++at) {
      Piece& piece = pieces_[at];
      if (piece.is_numbered) continue;
      piece.is_shown = true;
      const bool leads = std::exchange(message_before, piece.message) != piece.message;
      const auto speaker =
          static_cast<std::size_t>(speaker_of(context_, request_.messages[piece.message]));
      const std::size_t kind = static_cast<std::size_t>(piece.said) * kSpeakers + speaker;
      alike.try_emplace(2 * kind + (leads ? 1 : 0), at, at).first->second.second = at;
    }
    for (const auto& [kind, ends] : alike) {
      pieces_[ends.first].is_shown = is_missed(ends.first);
      if (ends.second != ends.first) pieces_[ends.second].is_shown = is_missed(ends.second);
    }
    // A bare part only holds a place. A template that places some such parts may skip others.
    const bool places_some = std::any_of(pieces_.begin(), pieces_.end(), [](const Piece& piece) {
      return piece.is_bare && piece.is_shown;
    });
    for (Piece& piece : pieces_) piece.is_shown = piece.is_shown || (piece.is_bare && places_some);
    for (const std::size_t at : printed_) pieces_[at].is_shown = false;
  }

  /// Whether the prompt differs without this piece, by more than white space.
  bool is_missed(std::size_t piece) {
    const auto squeezed = [](const String& text) {
      std::string kept(text.view());
      const auto is_blank = [](char c) { return byte_of(c) <= ' '; };
      kept.erase(std::remove_if(kept.begin(), kept.end(), is_blank), kept.end());
      return kept;
    };
    const std::optional<String> without = render(piece);
    return !without || squeezed(*without) != squeezed(*prompt_);
  }

  Context& context_;
  const Program& program_;
  const TokenizerFacts& facts_;
  Request request_;
  std::optional<String> prompt_;
  std::vector<Piece> pieces_;
  std::vector<std::size_t> printed_;  ///< Parts that came out as Python or JSON values.
  Value no_parameters_;
  std::size_t blemishes_ = 0;
  std::size_t left_out_ = kNowhere, count_ = 0, at_ = 0;  ///< While a stand-in is made.
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
