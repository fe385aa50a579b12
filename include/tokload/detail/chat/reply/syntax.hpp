// The one description of how a model writes its turn. A response_template and a chat template both
// become this, and the parser knows nothing else.
//
// A turn is text with regions in it. A region starts where one of its openers matches, and ends
// where its `close` does. Regions do not nest.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tokload/detail/chat/reply/literal_reader.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// How the body of a region, or a value within one, is written.
struct Format {
  enum class Kind : std::uint8_t {
    Text,
    Integer,
    Float,
    Boolean,
    Literal,   ///< JSON, or a dialect of it.
    CallList,  ///< Calls as Python writes them.
    Tags,      ///< Keys and values, each pair a match of `tag`.
    Lines,     ///< Keys and values, each pair a line.
  };

  Kind kind = Kind::Text;
  bool strips = true;  ///< White space at the ends of a text is no part of it.

  Dialect dialect = {};
  bool allows_text = false;  ///< What is no literal is a string.

  std::optional<Pattern> tag = {};  ///< With the groups "key", and "value" or "literal".
  bool is_all_tags = false;         ///< Any text between the matches is a fault.
  /// With `is_all_tags`: the start of a pair, with the group "key". No value should hold one.
  std::optional<Pattern> tag_start = {};
  bool merges_duplicates = false;  ///< The values of a key that comes again make a list.
  std::string line_end = "\n", key_end = ":";

  /// For the values of Tags and Lines: the first whose `selector` is unset, or is what the group
  /// named `selecting_group` took. With none, a value is a string.
  std::vector<Format> values = {};
  std::optional<std::string> selecting_group = {}, selector = {};

  /// Whether a body shows by itself that it is whole.
  [[nodiscard]] bool is_bracketed() const {
    return (kind == Kind::Literal && !allows_text) || kind == Kind::CallList;
  }
};

/// Where the parts of a call are in the value of a region. Groups of the opener that are named
/// "name" and "id" stand in for those that it lacks.
struct CallLayout {
  enum class Kind : std::uint8_t {
    Keyed,      ///< Objects with the keys below, perhaps in lists or in other objects.
    NameIsKey,  ///< Objects from a name to its arguments.
    Arguments,  ///< The value is the arguments.
  };
  Kind kind = Kind::Keyed;
  std::string name = "name", arguments = "arguments", id = "id";
};

/// Which of a call's arguments that are strings the tool's schema may give another type.
enum class Typing : std::uint8_t {
  None,
  Quoted,    ///< The model quoted them: only those that the schema does not allow as strings.
  Unquoted,  ///< All.
  Guessed,   ///< All; and one for which it has no type is read as a literal, if it is one.
};

struct Region {
  /// What it gives the message. Markup gives nothing, and has no body.
  enum class Part : std::uint8_t { Content, Reasoning, Calls, Field, Markup };

  Part part = Part::Content;
  /// Without one, it ends with its brackets if `ends_with_brackets`, or else with the turn.
  std::optional<Pattern> close = {};
  bool ends_with_brackets = false;
  Format format = {};

  /// The value to give in place of the body's, in which strings such as "{content.name}" stand for
  /// the body's value and the captures. With `transforms_each`, for each item's members.
  std::optional<Value> transform = {};
  bool transforms_each = false;
  std::optional<std::string> join = {};  ///< What goes between its texts, if it comes again.

  std::string field = {};
  bool repeats = false;  ///< The field is a list of the values.

  CallLayout layout = {};
  Typing typing = Typing::Quoted;

  /// Whether its body goes to the message as it comes.
  [[nodiscard]] bool streams() const {
    return part <= Part::Reasoning && format.kind == Format::Kind::Text && !transform;
  }
};

struct Opener {
  Pattern pattern;  ///< \G is the start of the turn, or the end of the last region.
  std::size_t region;
  /// If nothing in it sets a call apart from an answer, it opens only calls of the request's tools.
  bool is_marked = true;
};

struct Syntax {
  std::vector<Region> regions;
  std::vector<Opener> openers;
  /// The region that takes the text between the others, and whose `close` ends the turn. Without
  /// one, that text is dropped.
  std::optional<std::size_t> between;
  std::optional<Pattern> turn_end;  ///< Also inside a region.

  /// The reply goes on from the last match of one of these in the prompt: the first if the request
  /// starts a turn, and the second if it continues a message.
  std::optional<Pattern> new_turn, continued_turn;

  Value defaults = Value::object();  ///< Fields that the message has even if no region gives them.
  std::optional<Error> no_calls;     ///< Why no region reads calls, if the syntax was derived.
};

/// The tokens that end any turn, as they are spelled.
struct Stops {
  std::vector<std::string> spellings;
  std::optional<Pattern> pattern;

  static Result<Stops> of(std::vector<std::string> spellings) {
    if (spellings.empty()) return Stops();
    std::vector<std::string> patterns;
    for (const std::string& spelling : spellings) patterns.push_back(escaped(spelling));
    TOKLOAD_ASSIGN(Pattern pattern, Pattern::compile(any_of(patterns)));
    return Stops{std::move(spellings), std::move(pattern)};
  }

  [[nodiscard]] bool occur_in(std::string_view text) const {
    return std::any_of(spellings.begin(), spellings.end(),
                       [text](const std::string& stop) { return text.find(stop) != text.npos; });
  }
};

}  // namespace tokload::TOKLOAD_DETAIL::reply
