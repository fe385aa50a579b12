#pragma once

#include "tokload/api/reply_message.hpp"
#include "tokload/detail/chat/reply/syntax.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// A message that only ever grows, so that a delta is whatever was added since the last.
class MessageBuilder {
 public:
  /// The ids that it makes up for calls depend on `seed` and on the calls.
  explicit MessageBuilder(std::uint64_t seed) : seed_(seed) {}

  [[nodiscard]] const ReplyMessage& message() const { return message_; }

  ReplyDelta take_delta() {
    const auto added_to = [](std::string_view text, Edge& edge) {
      return text.substr(std::exchange(edge.given, text.size()));
    };
    const std::size_t first_call = std::exchange(calls_given_, message_.tool_calls.size());
    return {added_to(message_.content, content_), added_to(message_.reasoning, reasoning_),
            Span<const ToolCall>(message_.tool_calls).from(first_call), first_call};
  }

  /// Adds to the content or the reasoning. With `strips`, white space counts only between words.
  void add_text(Region::Part part, std::string_view more, bool strips) {
    if (more.find(kMask[0]) == more.npos) return add_unmasked(part, more, strips);
    add_unmasked(part, unmasked(more), strips);
  }

  /// Tells that the text that follows comes from another occurrence of `region`.
  void start_piece(const Region& region) {
    if (!region.join || region.part > Region::Part::Reasoning || text_of(region.part).empty())
      return;
    edge_of(region.part).held = *region.join;
    edge_of(region.part).starts_piece = true;
  }

  void add_call(ToolCall call) {
    seed_ = std::hash<std::string>()(concat({seed_, call.name, call.arguments}));
    if (call.id.empty()) call.id = new_id();
    message_.tool_calls.push_back(std::move(call));
  }

  void add_field(const Region& region, Value value) {
    const auto is_it = [&](const Value& field) { return field.key == region.field; };
    auto field = std::find_if(fields_.items.begin(), fields_.items.end(), is_it);
    if (field == fields_.items.end()) {
      const bool is_list = region.repeats && !region.join;
      if (!is_list) return fields_.add(region.field, std::move(value));
      fields_.add(region.field, Value::list());
      field = fields_.items.end() - 1;
    }
    if (region.join && field->is_string() && value.is_string()) {
      (field->text += *region.join) += value.text;
    } else if (region.repeats && field->is_list()) {
      field->add({}, std::move(value));
    } else {
      field->become(std::move(value));
    }
  }

  [[nodiscard]] bool is_empty() const {
    return message_.content.empty() && message_.reasoning.empty() && message_.tool_calls.empty() &&
           fields_.items.empty();
  }

  void finish(bool turn_ended, const Value& defaults) {
    for (const Value& field : fields_.items) {
      const bool is_blank = field.is_null() || (field.text.empty() && field.items.empty());
      if (!is_blank || defaults.find(field.key))
        message_.fields.push_back({field.key, field.json()});
    }
    for (const Value& field : defaults.items) {
      if (!fields_.find(field.key)) message_.fields.push_back({field.key, field.json()});
    }
    message_.finish_reason = !turn_ended                   ? FinishReason::Length
                             : message_.tool_calls.empty() ? FinishReason::Stop
                                                           : FinishReason::ToolCalls;
  }

 private:
  /// The growing end of a text.
  struct Edge {
    std::size_t given = 0;
    std::string held;  ///< Joins the text only if more than white space follows.
    bool starts_piece = true;
  };

  std::string& text_of(Region::Part part) {
    return part == Region::Part::Reasoning ? message_.reasoning : message_.content;
  }
  Edge& edge_of(Region::Part part) {
    return part == Region::Part::Reasoning ? reasoning_ : content_;
  }

  void add_unmasked(Region::Part part, std::string_view more, bool strips) {
    Edge& edge = edge_of(part);
    if (strips && edge.starts_piece) more = stripped(more, chat::kLeft);
    if (more.empty()) return;
    const bool ends_in_word = more.back() > ' ' && byte_of(more.back()) < 0x80;
    const std::string_view words = !strips || ends_in_word ? more : stripped(more, chat::kRight);
    if (!words.empty()) {
      std::string& text = text_of(part);
      if (!edge.held.empty()) text += edge.held, edge.held.clear();
      text += words;
      edge.starts_piece = false;
    }
    if (words.size() != more.size()) edge.held += more.substr(words.size());
  }

  /// Some templates take no other form than this.
  [[nodiscard]] std::string new_id() const {
    constexpr std::string_view kDigits =
        "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    std::uint64_t bits = seed_;
    std::string id;
    for (; id.size() < 9; bits /= kDigits.size())
      id += kDigits[static_cast<std::size_t>(bits % kDigits.size())];
    return id;
  }

  ReplyMessage message_;
  Edge content_, reasoning_;
  std::size_t calls_given_ = 0;
  Value fields_ = Value::object();
  std::uint64_t seed_;
};

}  // namespace tokload::TOKLOAD_DETAIL::reply
