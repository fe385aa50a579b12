// The stretches of markup that a template writes between the words of a probe. They are compared
// and cut by atoms, so never inside a marker, and whatever white space lies between those.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/chat/reply/pattern.hpp"
#include "tokload/detail/chat/reply/value.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// Words that no template holds. Each pair is in order, since some templates sort keys. An id
/// holds its name, since some write only the id, which their model then makes of the name.
namespace word {
inline constexpr const char *kQuestion = "Qzquestion", *kSequel = "Qzsequel", *kAnswer = "Qzanswer",
                            *kThought = "Qzthought", *kResult = "Qzresult", *kText = "Qztext";
inline constexpr const char *kNames[] = {"qzfna", "qzfnb"}, *kKeys[] = {"qzkey_a", "qzkey_b"},
                            *kIds[] = {"qzfna0001", "qzfnb0001"}, *kNumbers[] = {"73501", "73502"};
}  // namespace word

inline constexpr std::string_view kSpaces = "\\s*", kNamePattern = "[\\w./:-]{1,256}",
                                  kKeyPattern = "[^<>\"\\n]{1,256}?";

struct Atom {
  enum class Kind : std::uint8_t {
    Marker,  ///< A markup token, or text such as <end>, [END] or <call name=".
    Text,    ///< A word, or any other character.
    Number,  ///< Such as a call's place in its turn. This and the rest stand for any of their kind.
    Name,
    Id,
    Key,
  };
  Kind kind;
  std::string_view text;

  [[nodiscard]] bool is_marker() const { return kind == Kind::Marker; }
  [[nodiscard]] bool names_call() const { return kind == Kind::Name || kind == Kind::Id; }
  friend bool operator==(const Atom& a, const Atom& b) {
    return a.kind == b.kind && (a.kind >= Kind::Number || a.text == b.text);
  }

  [[nodiscard]] std::string pattern() const {
    if (kind == Kind::Number) return "[0-9]+";
    if (kind == Kind::Key) return std::string(kKeyPattern);
    if (names_call())
      return concat({"(?P<", kind == Kind::Id ? "id>" : "name>", kNamePattern, ")"});
    return escaped(text);
  }
};

/// It views the text that it was made of.
class Fragment {
 public:
  Fragment() = default;
  Fragment(std::string_view text, const Trie& markup) {
    while (!(text = stripped(text, chat::kLeft)).empty()) {
      atoms_.push_back(first_atom(text, markup));
      text.remove_prefix(atoms_.back().text.size());
    }
  }

  [[nodiscard]] bool empty() const { return atoms_.empty(); }
  [[nodiscard]] std::size_t size() const { return atoms_.size(); }
  const Atom& operator[](std::size_t at) const { return atoms_[at]; }
  [[nodiscard]] const Atom& back() const { return atoms_.back(); }
  friend bool operator==(const Fragment& a, const Fragment& b) { return a.atoms_ == b.atoms_; }

  // Counts beyond the size take all.
  [[nodiscard]] Fragment slice(std::size_t begin, std::size_t end) const {
    Fragment part;
    for (std::size_t at = begin; at < std::min(end, size()); ++at)
      part.atoms_.push_back(atoms_[at]);
    return part;
  }
  [[nodiscard]] Fragment first(std::size_t count) const { return slice(0, count); }
  [[nodiscard]] Fragment from(std::size_t at) const { return slice(at, size()); }
  [[nodiscard]] Fragment last(std::size_t count) const {
    return from(size() - lesser(count, size()));
  }
  [[nodiscard]] Fragment but_last(std::size_t count) const {
    return first(size() - lesser(count, size()));
  }

  [[nodiscard]] Fragment shared_start(const Fragment& other) const {
    std::size_t count = 0;
    while (count < lesser(size(), other.size()) && atoms_[count] == other[count]) ++count;
    return first(count);
  }
  [[nodiscard]] Fragment shared_end(const Fragment& other) const {
    const auto differ =
        std::mismatch(atoms_.rbegin(), atoms_.rend(), other.atoms_.rbegin(), other.atoms_.rend());
    return last(static_cast<std::size_t>(differ.first - atoms_.rbegin()));
  }
  [[nodiscard]] bool starts_with(const Fragment& start) const {
    return first(start.size()) == start;
  }
  [[nodiscard]] bool ends_with(const Fragment& end) const { return last(end.size()) == end; }
  /// What is left without as much of `start` as it starts with.
  [[nodiscard]] Fragment after(const Fragment& start) const {
    return from(shared_start(start).size());
  }

  // Each gives the size if there is none.
  template <class Test>
  [[nodiscard]] std::size_t find_if(const Test& test) const {
    return static_cast<std::size_t>(std::find_if(atoms_.begin(), atoms_.end(), test) -
                                    atoms_.begin());
  }
  [[nodiscard]] std::size_t find(const Fragment& part) const {
    const auto found =
        std::search(atoms_.begin(), atoms_.end(), part.atoms_.begin(), part.atoms_.end());
    return part.empty() ? size() : static_cast<std::size_t>(found - atoms_.begin());
  }
  [[nodiscard]] std::size_t first_marker() const { return find_if(std::mem_fn(&Atom::is_marker)); }
  [[nodiscard]] std::size_t last_marker() const {
    for (std::size_t at = size(); at-- > 0;) {
      if (atoms_[at].is_marker()) return at;
    }
    return size();
  }

  [[nodiscard]] bool has(const Atom& atom) const {
    return std::find(atoms_.begin(), atoms_.end(), atom) != atoms_.end();
  }
  [[nodiscard]] bool has_marker() const { return first_marker() != size(); }
  [[nodiscard]] bool starts_with_marker() const { return !empty() && atoms_[0].is_marker(); }
  [[nodiscard]] bool names_call() const {
    return find_if(std::mem_fn(&Atom::names_call)) != size();
  }

  /// Where it lies in its text. Requires an atom.
  [[nodiscard]] const char* text_begin() const { return atoms_.front().text.data(); }
  [[nodiscard]] const char* text_end() const { return back().text.data() + back().text.size(); }

  /// Matches the atoms with any white space between them.
  [[nodiscard]] std::string pattern() const {
    std::string all;
    for (const Atom& atom : atoms_) (all += all.empty() ? "" : kSpaces) += atom.pattern();
    return all;
  }

 private:
  static std::optional<Atom> probe_word(std::string_view text) {
    using Kind = Atom::Kind;
    for (const auto& [kind, words] : {std::pair{Kind::Id, &word::kIds},
                                      {Kind::Name, &word::kNames},
                                      {Kind::Key, &word::kKeys}}) {
      for (const std::string_view one : *words) {
        if (detail::starts_with(text, one)) return Atom{kind, text.substr(0, one.size())};
      }
    }
    return std::nullopt;
  }

  /// The size of the <tag> or [TAG] that `text` starts with, or 0. A tag ends early at a probe's
  /// word, and at a number that is the value of an attribute.
  static std::size_t tag_size(std::string_view text) {
    constexpr std::size_t kLongest = 80;
    const bool is_angled = text[0] == '<';
    if (!is_angled && text[0] != '[') return 0;
    const std::string_view barred = is_angled ? "<\n" : "[{}()<>\"',\n";
    bool has_attribute = false;
    for (std::size_t at = 1; at < kLongest; ++at) {
      if (at == text.size() || barred.find(text[at]) != barred.npos ||
          probe_word(text.substr(at)) || (has_attribute && chat::is_ascii_digit(text[at])))
        return is_angled ? at : 0;
      if (text[at] == (is_angled ? '>' : ']')) return at > 2 || is_angled ? at + 1 : 0;
      has_attribute = has_attribute || text[at] == '=';
    }
    return 0;
  }

  static Atom first_atom(std::string_view text, const Trie& markup) {
    if (const std::optional<Atom> atom = probe_word(text)) return *atom;
    if (const std::size_t size = greater<std::size_t>(tag_size(text), markup.longest(text).size))
      return {Atom::Kind::Marker, stripped(text.substr(0, size))};
    const bool is_number = chat::is_ascii_digit(text[0]);
    std::size_t size = 0;
    while (size < text.size() && is_word_byte(text[size]) &&
           chat::is_ascii_digit(text[size]) == is_number && !probe_word(text.substr(size)))
      ++size;
    return {is_number ? Atom::Kind::Number : Atom::Kind::Text,
            text.substr(0, size != 0 ? size : utf8::decode_checked(text).size)};
  }

  std::vector<Atom> atoms_;
};

}  // namespace tokload::TOKLOAD_DETAIL::reply
