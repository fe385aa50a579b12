#pragma once

#include "tokload/detail/chat/reply/derive/outline.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// Turns an outline into regions and patterns, with room for what models write and templates do
/// not. Markup that is plain words counts only where no answer can have begun.
class SyntaxWriter {
 public:
  SyntaxWriter(const Outline& outline, const Samples& samples)
      : outline_(outline), samples_(samples) {}

  /// `body` is null to leave calls out.
  Result<Syntax> write(const CallBody* body) && {
    syntax_.between = add_region({Region::Part::Content});
    if (!outline_.thought_close.empty()) add_reasoning();
    if (body != nullptr) add_calls(*body);
    add_markup();
    add_turn_bounds();
    TOKLOAD_TRY(status_);
    return std::move(syntax_);
  }

 private:
  /// Goes before a pattern that holds only at the start of the turn, or right after a region.
  static constexpr std::string_view kFirst = "\\G\\s*";

  std::optional<Pattern> compile(const std::string& source) {
    Result<Pattern> pattern = Pattern::compile(source);
    if (pattern) return *std::move(pattern);
    status_ = pattern.error();
    return std::nullopt;
  }
  std::size_t add_region(Region region) {
    syntax_.regions.push_back(std::move(region));
    return syntax_.regions.size() - 1;
  }
  /// For the region that was added last.
  void add_opener(const std::string& source, bool anywhere, bool is_marked = true) {
    if (std::optional<Pattern> pattern = compile(concat({anywhere ? "" : kFirst, source})))
      syntax_.openers.push_back({*std::move(pattern), syntax_.regions.size() - 1, is_marked});
  }

  /// Whether each part is a message of its own, with the turn's header again. They may then come in
  /// any order.
  [[nodiscard]] bool parts_are_messages() const {
    const Fragment last = outline_.header.from(outline_.header.last_marker());
    return outline_.thought_close.find(last) < outline_.thought_close.size();
  }

  void add_reasoning() {
    add_region({Region::Part::Reasoning, compile(outline_.thought_close.pattern())});
    add_opener(outline_.thought_open.pattern(),
               parts_are_messages() && outline_.thought_open.starts_with_marker());
  }

  void add_calls(const CallBody& body) {
    Region region = body.region;
    const std::string close = outline_.call_close.pattern();
    region.ends_with_brackets = close.empty() && region.format.is_bracketed();
    if (!close.empty()) {
      region.close =
          compile(body.end.empty() ? close : concat({"(?<=(?:\\G|", body.end, ")\\s*)", close}));
    }
    add_region(std::move(region));

    const std::string start = body.start.empty() ? "" : concat({"\\s*(?=", body.start, ")"});
    for (const auto& [atoms, follows_text] : outline_.call_openers) {
      // Between a name and a close, there may be no arguments at all.
      const std::string ahead =
          atoms.names_call() && atoms.has_marker() && !close.empty() ? "" : start;
      if (atoms.empty()) {
        if (!body.start.empty()) add_bare_opener(body.start, follows_text);
        continue;
      }
      add_opener(atoms.pattern() + ahead,
                 atoms.starts_with_marker() || (follows_text && !atoms[0].names_call()),
                 atoms.has_marker());
    }
    add_reordered_opener(outline_.call_openers[0].atoms, start);
  }

  /// For calls that are nothing but their body. A model may yet put a token before one that its
  /// template writes only for some tools.
  void add_bare_opener(const std::string& start, bool anywhere) {
    const std::string ahead = concat({"(?=", start, ")"});
    add_opener(ahead, anywhere, false);
    std::vector<std::string> tokens;
    const std::string_view source = samples_.source().program->source;
    for (std::size_t at = 0; at < source.size() && tokens.size() < 64; ++at) {
      const std::string token =
          escaped(source.substr(at, samples_.markup().longest(source.substr(at)).size));
      if (!token.empty() && !std::count(tokens.begin(), tokens.end(), token))
        tokens.push_back(token);
    }
    if (!tokens.empty()) add_opener(concat({any_of(tokens), kSpaces, ahead}), false, false);
  }

  /// In a head such as `to=NAME <kind> word <body>`, models also put the name after the kind.
  void add_reordered_opener(const Fragment& opener, const std::string& start) {
    const std::size_t first = opener.first_marker(), last = opener.last_marker();
    const Fragment address = opener.first(first);
    if (start.empty() || !address.names_call() || address[0].names_call() || first == last) return;
    add_opener(concat({opener[first].pattern(), "\\s*(?:\\w{1,32}\\s+)?", address.pattern(),
                       "[^{\\n]{0,64}?", opener.from(last).pattern(), start}),
               true);
  }

  void add_markup() {
    add_region({Region::Part::Markup});
    std::vector<Fragment> links = outline_.links;
    links.push_back(outline_.lead);
    for (auto link = links.begin(); link != links.end(); ++link) {
      if (link->empty() || std::find(links.begin(), link, *link) != link) continue;
      const bool ends_in_word = is_word_byte(link->back().text.back());
      add_opener(link->pattern() + (ends_in_word ? "\\b" : ""), link->starts_with_marker());
    }
    // The one lead that a template writes, `<kind> word <body>`, stands for those with other words.
    if (const Fragment& lead = outline_.lead;
        lead.size() == 3 && lead[0].is_marker() && lead[2].is_marker())
      add_opener(concat({lead[0].pattern(), "\\s*\\w{1,32}\\s*", lead[2].pattern()}), true);
    if (!outline_.calls_close.empty()) add_opener(outline_.calls_close.pattern(), false);
    if (!outline_.thought_close.empty())
      add_opener(outline_.thought_close.pattern(), parts_are_messages());
  }

  void add_turn_bounds() {
    std::vector<std::string> ends, starts;
    for (const Fragment& end : outline_.ends) ends.push_back(end.pattern());
    if (outline_.end_is_a_line) ends[0].insert(0, "\\n\\s*");
    if (!ends.empty()) syntax_.turn_end = compile(any_of(ends));

    if (!outline_.thought_open.empty())
      syntax_.new_turn = compile(concat({"(?=", outline_.thought_open.pattern(), "\\s*\\z)"}));
    const Fragment& header = outline_.header;
    for (const Fragment& start :
         {header.from(header.has_marker() ? header.last_marker() : 0), outline_.after_result}) {
      if (!start.empty()) starts.push_back(start.pattern());
    }
    if (!starts.empty()) syntax_.continued_turn = compile(any_of(starts));
  }

  const Outline& outline_;
  const Samples& samples_;
  Syntax syntax_;
  Status status_;
};

}  // namespace tokload::TOKLOAD_DETAIL::reply
