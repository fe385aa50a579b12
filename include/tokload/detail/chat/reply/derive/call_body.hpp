// How the arguments of a call are written. Each function here tries one way, and finds where in a
// sample a body of that kind lies. Reading back decides between them.
#pragma once

#include <functional>

#include "tokload/detail/chat/reply/derive/samples.hpp"
#include "tokload/detail/chat/reply/syntax.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

struct CallBody {
  Region region{Region::Part::Calls};
  /// The first such body in a sample, as a view of it. Empty if there is none.
  std::function<std::string_view(const Sample&)> find = {};
  std::string start = {};  ///< A pattern for what the body starts with, if that is always the same.
  std::string end = {};    ///< The same for its end, unless it is empty.
};

/// A string with what needs escaping in most syntaxes, as it is and in JSON.
inline constexpr std::string_view kAwkwardText = "Qz it's \"a\"b <c> & {d}\ne",
                                  kAwkwardJson = R"("Qz it's \"a\"b <c> & {d}\ne")";

inline Answer call_with(std::string_view json) {
  return {false, false, 1, Answer::with_first(json)};
}
inline Answer call_with_text() { return call_with(concat({"\"", word::kText, "\""})); }

/// The outermost thing that `take` reads around the first key, from one of `starts`.
template <class Take>
std::string_view find_around_key(std::string_view text, const Dialect& dialect,
                                 const std::vector<std::string_view>& starts, const Take& take) {
  const std::size_t key = text.find(word::kKeys[0]);
  for (std::size_t at = 0; key != text.npos && at < key; ++at) {
    const auto is_here = [&](std::string_view start) {
      return starts_with(text.substr(at), start);
    };
    if (std::none_of(starts.begin(), starts.end(), is_here)) continue;
    LiteralReader reader(text.substr(at), dialect);
    if (take(reader) && text.size() - reader.rest().size() > key)
      return text.substr(at, text.size() - reader.rest().size() - at);
  }
  return {};
}

/// Notes the keys under which `value`, or anything in it, has the parts of the first call.
inline void learn_layout(const Value& value, CallLayout& layout) {
  for (const Value& item : value.items) {
    const bool is_arguments =
        item.find(word::kKeys[0]) || item.text.find(word::kKeys[0]) != item.text.npos;
    if (item.text == word::kIds[0]) layout.id = item.key;
    if (item.text == word::kNames[0]) layout.name = item.key, layout.kind = CallLayout::Kind::Keyed;
    if (item.key == word::kNames[0]) layout.kind = CallLayout::Kind::NameIsKey;
    is_arguments ? void(layout.arguments = item.key) : learn_layout(item, layout);
  }
}

/// {"name": "f", "arguments": {"a": 1}}, a list of those, or the arguments alone.
inline std::optional<CallBody> literal_body(const Sample& call, const Dialect& dialect) {
  CallBody body;
  body.find = [dialect](const Sample& sample) {
    return find_around_key(sample.text(), dialect, {"{", "["},
                           [](LiteralReader& reader) { return reader.take_value(); });
  };
  const std::optional<Value> value = read_literal(body.find(call), dialect);
  if (!value) return std::nullopt;
  body.region.format = {Format::Kind::Literal, true, dialect};
  body.region.layout.kind = CallLayout::Kind::Arguments;
  learn_layout(*value, body.region.layout);
  body.start = R"((?:\[\s*)?\{)";
  return body;
}

/// [f(a=1), g()], or each call by itself.
inline std::optional<CallBody> call_list_body(const Sample& call, const Dialect& dialect) {
  CallBody body;
  body.find = [dialect](const Sample& sample) {
    return find_around_key(sample.text(), dialect, {"[", word::kNames[0], word::kNames[1]},
                           [](LiteralReader& reader) { return reader.take_calls(); });
  };
  if (body.find(call).empty()) return std::nullopt;
  body.region.format = {Format::Kind::CallList, true, dialect};
  body.start = R"((?:\[\s*)?[\w.-]{1,256}\()";
  return body;
}

/// The dialects that a template may be writing, the plainest first.
inline std::vector<Dialect> dialects_of(Samples& samples) {
  std::vector<Dialect> dialects{Dialect(), Dialect::python(), Dialect{true, true}};
  const Sample call = samples.turn(call_with_text());
  const Fragment open = call.before(word::kText).atoms().last(1),
                 close = call.after(word::kText).atoms().first(1);
  if (open.has_marker() && close.has_marker())
    dialects.back().quotes.push_back({std::string(open[0].text), std::string(close[0].text)});
  return dialects;
}

/// <parameter=a>1</parameter>, and the like. What goes around a value may depend on its type.
class TagLearner {
 public:
  TagLearner(Samples& samples, const Sample& call) : samples_(samples) {
    const Fragment between = call.between(word::kNumbers[0], word::kKeys[1]);
    number_.before = call.between(word::kKeys[0], word::kNumbers[0]);
    number_.after = between.shared_start(call.after(word::kNumbers[1]).atoms());
    key_start_ = between.after(number_.after).shared_end(call.before(word::kKeys[0]).atoms());
    separator_ = between.after(number_.after).but_last(key_start_.size());
  }

  std::optional<CallBody> learn() && {
    if (number_.before.empty() || number_.after.empty() || key_start_.empty()) return std::nullopt;
    CallBody body;
    learn_frames(body.region);
    std::vector<std::string> values, starts, ends;
    for (const Frame& frame : frames_) {
      const auto optional = [](std::string_view space) { return "(?:" + escaped(space) + ")?"; };
      values.push_back(
          concat({frame.before.pattern(), optional(space_before_),
                  frame.is_literal ? "(?P<literal>.*?)" : "(?P<value>.*?)", optional(space_after_),
                  replace_all(frame.after.pattern(), kKeyPattern, "(?P=key)")}));
      starts.push_back(frame.before.pattern());
      ends.push_back(frame.after.pattern());
    }
    const std::string next =
        concat({"\\s*+(?:", separator_.pattern(), "\\s*)?", key_start_.pattern()});
    const std::string key = concat({"\\s*(?P<key>", kKeyPattern, ")\\s*"});
    Result<Pattern> tag =
        Pattern::compile(concat({next, key, any_of(values), "(?=", next, "|\\s*\\z)"}));
    Result<Pattern> start = Pattern::compile(concat({key_start_.pattern(), key, any_of(starts)}));
    if (!tag || !start) return std::nullopt;

    Format& format = body.region.format = {Format::Kind::Tags, true, Dialect::python()};
    format.tag = *std::move(tag);
    format.is_all_tags = true;
    // A closing tag that repeats its key cannot be taken for another's.
    if (!number_.after.has({Atom::Kind::Key, {}})) format.tag_start = *std::move(start);
    body.region.layout.kind = CallLayout::Kind::Arguments;
    body.end = any_of(ends);
    body.find = [before = key_start_.size(), after = number_.after.size()](const Sample& sample) {
      const Fragment first = sample.before(word::kKeys[0]).atoms().last(before),
                     last = sample.after(word::kNumbers[1]).atoms().first(after);
      if (first.empty() || last.empty()) return std::string_view();
      return sample.from(first.text_begin()).up_to(last.text_end()).text();
    };
    return body;
  }

 private:
  /// What lies between a key and its value, and what follows the value.
  struct Frame {
    Fragment before, after;
    bool is_literal = false;
  };

  void add(const Frame& frame) {
    const auto is_it = [&](const Frame& known) {
      return known.before == frame.before && known.after == frame.after;
    };
    if (!frame.before.empty() && !frame.after.empty() &&
        std::none_of(frames_.begin(), frames_.end(), is_it))
      frames_.push_back(frame);
  }

  [[nodiscard]] Frame frame_around(std::string_view text, const Sample& call) const {
    const std::size_t next_size = separator_.size() + key_start_.size();
    return {call.between(word::kKeys[0], text),
            call.between(text, word::kKeys[1]).but_last(next_size)};
  }

  void learn_frames(Region& region) {
    const Sample with_text = samples_.turn(call_with_text());
    const std::string_view before = with_text.before(word::kText).text(),
                           after = with_text.after(word::kText).text();
    space_before_ = before.substr(stripped(before, chat::kRight).size());
    space_after_ = after.substr(0, after.size() - stripped(after, chat::kLeft).size());

    const Frame text = frame_around(word::kText, with_text);
    const bool is_quoted = text.before.but_last(1) == number_.before &&
                           (text.before.back().text == "\"" || text.before.back().text == "'");
    number_.is_literal = !(text.before == number_.before);
    region.typing = number_.is_literal ? Typing::Quoted : Typing::Guessed;
    if (is_quoted) return add(number_);

    add(frame_around(kAwkwardText, samples_.turn(call_with(kAwkwardJson))));
    add(text);
    add(number_);
    if (!number_.is_literal) return;
    for (const char* value : {"2.5", "true", "null", "[1]", R"({"a": 1})"}) {
      const Fragment rest = samples_.turn(call_with(value)).after(word::kKeys[0]).atoms();
      add({rest.first(number_.before.size()), number_.after, true});
    }
  }

  Samples& samples_;
  Fragment key_start_, separator_;
  Frame number_;
  std::vector<Frame> frames_;
  std::string_view space_before_, space_after_;  ///< Next to a value, and no part of it.
};

/// Every way in which the arguments in `call` can be taken.
inline std::vector<CallBody> call_bodies(Samples& samples, const Sample& call) {
  std::vector<CallBody> bodies;
  const auto add = [&](std::optional<CallBody> body) {
    if (body) bodies.push_back(*std::move(body));
  };
  for (const Dialect& dialect : dialects_of(samples)) {
    add(literal_body(call, dialect));
    if (dialect.is_python) add(call_list_body(call, dialect));
  }
  add(TagLearner(samples, call).learn());
  return bodies;
}

}  // namespace tokload::TOKLOAD_DETAIL::reply
