// The markup of a turn, as its samples show it:
//
//   header [thought_open THOUGHT thought_close] [lead ANSWER] [opener BODY call_close]... end
#pragma once

#include "tokload/detail/chat/reply/derive/call_body.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

struct Outline {
  struct CallOpener {
    Fragment atoms;     ///< Up to the body, so with the call's name if that is outside it.
    bool follows_text;  ///< Otherwise it was seen only straight after other markup.
  };

  Fragment header;  ///< From the end of the question to where the ways of answering part.
  Fragment thought_open, thought_close;
  bool only_prompt_opens_thought = false;
  Fragment lead;
  std::vector<CallOpener> call_openers;
  Fragment call_close, calls_close;  ///< After each body, and after the last of those.
  Fragment after_result;             ///< The marker that follows the result of a call.
  std::vector<Fragment> links;       ///< Other markup that joins two parts.
  std::vector<Fragment> ends;
  bool end_is_a_line = false;  ///< The first of `ends` is plain words, which start a line.
};

class OutlineLearner {
 public:
  /// `body` is null to leave calls out.
  OutlineLearner(Samples& samples, const CallBody* body)
      : samples_(samples),
        body_(body),
        prompt_(samples.prompt()),
        text_(samples.turn({true})),
        history_(samples.history()),
        thought_(samples.turn({true, true})) {
    if (body == nullptr) return;
    call_ = samples.turn({false, false, 1});
    thought_call_ = samples.turn({false, true, 1});
  }

  Outline learn() && {
    learn_header();
    learn_lead();
    if (thought_.after(word::kThought).has(word::kAnswer)) learn_written_thought();
    if (outline_.thought_close.empty()) learn_thought_before_call();
    if (outline_.thought_close.empty()) learn_unwritten_thought();
    if (!outline_.thought_close.empty() && outline_.thought_open.empty()) learn_prompted_opener();
    if (body_ != nullptr) learn_call_openers();
    learn_end();
    if (body_ != nullptr) learn_call_close();
    return std::move(outline_);
  }

 private:
  [[nodiscard]] Fragment up_to_body(const Sample& sample) const {
    const std::string_view body = body_ != nullptr ? body_->find(sample) : "";
    return body.empty() ? Fragment() : sample.up_to(body.data()).atoms();
  }
  [[nodiscard]] Sample after_body(const Sample& sample) const {
    const std::string_view body = body_->find(sample);
    return body.empty() ? Sample() : sample.from(body.data() + body.size());
  }
  [[nodiscard]] bool precedes_body(const char* part, const Sample& sample) const {
    return body_ != nullptr && !body_->find(sample.after(part)).empty();
  }
  [[nodiscard]] Fragment in_turn(const Fragment& atoms) const {
    return atoms.after(outline_.header);
  }

  void learn_header() {
    Fragment& header = outline_.header = text_.before(word::kAnswer).atoms();
    for (const Sample& other : {prompt_, history_, thought_, call_, thought_call_}) {
      if (!other.text().empty()) header = header.shared_start(other.atoms());
    }
  }

  /// A last turn may have empty reasoning that an earlier one lacks, so the shorter counts.
  void learn_lead() {
    outline_.lead = in_turn(text_.before(word::kAnswer).atoms());
    const Fragment earlier = in_turn(history_.before(word::kAnswer).atoms());
    if (history_.has(word::kAnswer) && outline_.lead.ends_with(earlier)) outline_.lead = earlier;
  }

  void learn_written_thought() {
    const Fragment between = thought_.between(word::kThought, word::kAnswer);
    Fragment& close = outline_.thought_close = between;
    outline_.thought_open = in_turn(thought_.before(word::kThought).atoms());
    if (outline_.lead.ends_with(between)) outline_.lead = {};  // It was reasoning, but empty.
    if (between.ends_with(outline_.lead)) close = between.but_last(outline_.lead.size());
    if (precedes_body(word::kThought, thought_call_)) {
      const Fragment shared = close.shared_start(up_to_body(thought_call_.after(word::kThought)));
      if (!shared.empty()) close = shared;
    }
    outline_.links.push_back(between.after(close));
    inner_.push_back(between);
  }

  void learn_thought_before_call() {
    if (!precedes_body(word::kThought, thought_call_)) return;
    const Fragment between = up_to_body(thought_call_.after(word::kThought)),
                   open = in_turn(thought_call_.before(word::kThought).atoms());
    const std::size_t opener_size = between.shared_end(in_turn(up_to_body(call_))).size();
    // A call without reasoning may have an empty pair of its markers before it.
    const Fragment close =
        opener_size < between.size() ? between.but_last(opener_size) : between.first(1);
    if (!open.has_marker() || !close.has_marker()) return;
    outline_.thought_open = open;
    outline_.thought_close = close;
  }

  /// Many templates never write reasoning, but know its tags: the prompt holds them, or what they
  /// enclose is cut from earlier turns. Only <name> and </name> are taken for a pair.
  void learn_unwritten_thought() {
    constexpr std::size_t kMostPairs = 64;
    const std::string_view source = samples_.source().program->source;
    std::vector<Fragment> closers;
    const auto consider = [&](std::string_view text) {
      const Fragment tag = Fragment(text.substr(0, 80), samples_.markup()).first(1);
      if (tag.has_marker() && closers.size() < kMostPairs &&
          !std::count(closers.begin(), closers.end(), tag))
        closers.push_back(tag);
    };
    for (const std::string_view tag : samples_.source().reasoning_tags) consider(tag);
    for (std::size_t at = 1; (at = source.find('/', at)) != source.npos; ++at)
      consider(source.substr(at - 1));

    const Sample unthinking = samples_.prompt(false);
    for (const Fragment& close : closers) {
      const std::string_view closer = close[0].text;
      if (closer.size() < 4 || closer[1] != '/' || text_.after(word::kAnswer).has(closer) ||
          history_.between(word::kAnswer, word::kSequel).has(close[0]))
        continue;
      const std::string opener = std::string(closer).erase(1, 1);
      const Sample cut = samples_.history(concat({opener, word::kThought, closer, word::kAnswer}));
      const auto& known = samples_.source().reasoning_tags;
      const auto ends_with_it = [&](const Sample& prompt) {
        return ends_with(stripped(prompt.text()), opener) || prompt.after(opener).has(closer);
      };
      if ((cut.has(word::kAnswer) && !cut.has(word::kThought)) || ends_with_it(prompt_) ||
          ends_with_it(unthinking) || std::count(known.begin(), known.end(), closer) != 0) {
        outline_.thought_open = samples_.keep(opener).atoms();
        outline_.thought_close = close;
        if (outline_.lead.ends_with(close)) outline_.lead = {};
        return;
      }
    }
  }

  /// The opener is in the prompt alone, or in every turn, so that it passed for the header's end.
  void learn_prompted_opener() {
    outline_.thought_open = in_turn(prompt_.atoms());
    outline_.only_prompt_opens_thought = !outline_.thought_open.empty();
    if (outline_.only_prompt_opens_thought) return;
    // It has to be more than a prompt that does not open reasoning ends with.
    Fragment& header = outline_.header;
    const Fragment distinct =
        header.but_last(header.shared_end(samples_.prompt(false).atoms()).size());
    outline_.thought_open = header.from((distinct.has_marker() ? distinct : header).last_marker());
    header = header.but_last(outline_.thought_open.size());
  }

  /// Without any empty reasoning or empty answer at its start.
  [[nodiscard]] Fragment without_empty_parts(Fragment atoms) const {
    const Outline& known = outline_;
    const Fragment unopened =
        atoms.from(atoms.starts_with(known.thought_open) ? known.thought_open.size() : 0);
    if (!known.thought_close.empty() && unopened.starts_with(known.thought_close))
      atoms = unopened.from(known.thought_close.size());
    return atoms;
  }

  void add_opener(const Fragment& atoms, bool follows_text) {
    for (Outline::CallOpener& known : outline_.call_openers) {
      if (known.atoms == atoms) return void(known.follows_text |= follows_text);
    }
    outline_.call_openers.push_back({atoms, follows_text});
    inner_.push_back(atoms);
  }

  void learn_call_openers() {
    add_opener(without_empty_parts(in_turn(up_to_body(call_))), false);
    if (const Sample both = samples_.turn({true, false, 1}); precedes_body(word::kAnswer, both)) {
      add_opener(up_to_body(both.after(word::kAnswer)), true);
      const Fragment lead = without_empty_parts(in_turn(both.before(word::kAnswer).atoms()));
      if (!(lead == outline_.thought_open)) outline_.links.push_back(lead);
    }
    if (!outline_.thought_close.empty() && precedes_body(word::kThought, thought_call_))
      add_opener(without_empty_parts(up_to_body(thought_call_.after(word::kThought))), false);

    const Sample second = after_body(samples_.turn({false, false, 2}));
    parts_calls_ = !body_->find(second).empty();
    if (parts_calls_) {
      outline_.call_close = up_to_body(second).shared_start(after_body(call_).atoms());
      add_opener(up_to_body(second).after(outline_.call_close), false);
      inner_.push_back(outline_.call_close);
    }
    // Models also write no more than what all of these end with.
    Fragment core = outline_.call_openers[0].atoms;
    for (const Outline::CallOpener& opener : outline_.call_openers)
      core = core.shared_end(opener.atoms);
    add_opener(core, false);
  }

  /// A marker that no sample has between two parts of a turn.
  [[nodiscard]] bool can_end_turn(const Atom& atom) const {
    const auto has_it = [&](const Fragment& inner) { return inner.has(atom); };
    return atom.is_marker() && !outline_.thought_open.has(atom) &&
           !outline_.thought_close.has(atom) && std::none_of(inner_.begin(), inner_.end(), has_it);
  }

  void learn_end() {
    // Some templates leave the last turn open. What starts the next then ends it.
    tail_ = text_.after(word::kAnswer).atoms();
    closes_last_turn_ = !tail_.empty();
    if (!closes_last_turn_) tail_ = history_.between(word::kAnswer, word::kSequel);
    const std::size_t marker =
        tail_.find_if([this](const Atom& atom) { return can_end_turn(atom); });
    if (marker < tail_.size() && tail_.starts_with_marker()) {
      outline_.links.push_back(tail_.first(marker));
      outline_.ends.push_back(tail_.slice(marker, marker + 1));
    } else if (!tail_.empty()) {
      outline_.ends.push_back(tail_.first(marker + 1));
      const std::string_view space = history_.after(word::kAnswer).up_to(tail_.text_begin()).text();
      outline_.end_is_a_line =
          !closes_last_turn_ && !tail_.has_marker() && space.find('\n') != space.npos;
    }
  }

  void learn_call_close() {
    const Fragment rest = after_body(call_).atoms();
    const Sample answered = samples_.answered({false, false, 1});
    std::size_t end =
        rest.find_if([this](const Atom& atom) { return tail_.has(atom) && can_end_turn(atom); });
    if (end == rest.size() && !outline_.ends.empty()) end = rest.find(outline_.ends[0]);
    if (end == rest.size() && closes_last_turn_ && rest.last_marker() >= outline_.call_close.size())
      end = rest.last_marker();  // A turn with calls has an end of its own.
    const Fragment ending = end < rest.size()
                                ? rest.from(end)
                                : after_body(answered).before(word::kResult).atoms().after(rest);
    if (ending.starts_with_marker() && can_end_turn(ending[0]))
      outline_.ends.push_back(ending.first(1));

    outline_.call_close = (parts_calls_ ? outline_.call_close : rest).first(end);
    outline_.calls_close = rest.slice(outline_.call_close.size(), end);
    const Fragment resumed = answered.between(word::kResult, word::kSequel);
    outline_.after_result = resumed.from(resumed.first_marker()).first(1);
  }

  Samples& samples_;
  const CallBody* body_;
  Sample prompt_, text_, history_, thought_, call_, thought_call_;
  Outline outline_;
  std::vector<Fragment> inner_;  ///< Markup after which the turn goes on.
  Fragment tail_;                ///< What follows an answer.
  bool closes_last_turn_ = false;
  bool parts_calls_ = false;  ///< Two calls have a body each.
};

}  // namespace tokload::TOKLOAD_DETAIL::reply
