// From the `response_template` of tokenizer_config.json to a Syntax. transformers' `parse_response`
// defines the language.
#pragma once

#include "tokload/detail/chat/reply/transform.hpp"
#include "tokload/detail/support/json.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

class ResponseTemplateReader {
 public:
  Result<Syntax> read(std::string_view json) && {
    if (json.size() > limits::kResponseTemplateBytes)
      return fail(ErrorCode::LimitExceeded,
                  {"it is longer than ", limits::kResponseTemplateBytes, " bytes"});
    TOKLOAD_ASSIGN(const JsonDocument document, parse_json(json));
    const Json& root = document.root();
    TOKLOAD_TRY(check_keys(
        root, {"version", "defaults", "fields", "start_anchor", "start_anchor_pattern"}));
    if (root["version"] && root["version"].integer() != 1)
      return fail(ErrorCode::Unsupported, {"its version is not 1"});

    TOKLOAD_ASSIGN(syntax_.new_turn, read_marker(root, "start_anchor"));
    if (!syntax_.new_turn) return malformed("start_anchor", "is missing");
    syntax_.continued_turn = syntax_.new_turn;
    if (root["defaults"] && !root["defaults"].is_object())
      return malformed("defaults", "is not an object");
    for (const Json& field : root["defaults"]) {
      if (field.key() != "role" && part_of(field.key()) == Region::Part::Field)
        syntax_.defaults.add(field.key(), Value::of(field));
    }
    TOKLOAD_TRY(read_fields(root["fields"]));
    return std::move(syntax_);
  }

 private:
  static Error malformed(std::string_view field, std::string_view reason) {
    return fail_field(ErrorCode::Malformed, field, {reason});
  }

  static Status check_keys(const Json& object, std::initializer_list<std::string_view> known) {
    if (!object.is_object()) return fail(ErrorCode::Malformed, {"it is not an object"});
    for (const Json& member : object) {
      if (std::find(known.begin(), known.end(), member.key()) == known.end())
        return fail(ErrorCode::Unsupported, {"the key ", quote(member.key()), " is unknown"});
    }
    return {};
  }

  static Region::Part part_of(std::string_view name) {
    if (name == "content") return Region::Part::Content;
    if (name == "tool_calls") return Region::Part::Calls;
    const bool reasons = name == "reasoning_content" || name == "reasoning" || name == "thinking";
    return reasons ? Region::Part::Reasoning : Region::Part::Field;
  }

  Result<Pattern> compile(std::string_view source, std::string_view key) {
    if (++patterns_ > limits::kResponseTemplatePatterns)
      return fail(ErrorCode::LimitExceeded,
                  {"there are more than ", limits::kResponseTemplatePatterns, " patterns"});
    Result<Pattern> pattern = Pattern::compile(source);
    return pattern ? std::move(pattern) : within(key, pattern.error());
  }

  /// A string or a list of them under `key`, or a pattern under `key` and "_pattern".
  Result<std::optional<Pattern>> read_marker(const Json& owner, const std::string& key) {
    const Json &literal = owner[key], &pattern = owner[key + "_pattern"];
    if (!literal && !pattern) return std::optional<Pattern>();
    if (literal && pattern) return malformed(key, "is also given as a pattern");
    if (pattern && !pattern.is_string()) return malformed(pattern.key(), "is not a string");

    std::vector<std::string> choices;
    for (const Json& item : literal) choices.emplace_back(item.string());
    if (literal && (choices.empty() || !literal.is_array()))
      choices = {std::string(literal.string())};
    std::sort(choices.begin(), choices.end(),
              [](const auto& a, const auto& b) { return a.size() > b.size(); });
    if (literal && choices.back().empty())
      return malformed(key, "is not one or more strings that are not empty");
    for (std::string& choice : choices) choice = escaped(choice);
    TOKLOAD_ASSIGN(Pattern compiled, literal ? compile(any_of(choices), key)
                                             : compile(pattern.text(), pattern.key()));
    return std::optional(std::move(compiled));
  }

  Status read_fields(const Json& fields) {
    if (!fields.is_object() || fields.size() == 0)
      return malformed("fields", "is not an object with at least one member");
    // Of openers that match alike, the first by name wins.
    std::map<std::string_view, const Json*> by_name;
    for (const Json& field : fields) by_name[field.key()] = &field;
    for (const auto& [name, field] : by_name) {
      if (const Status read = read_field(*field); !read)
        return within(concat({"field ", quote(name)}), read.error());
    }
    return {};
  }

  Status read_field(const Json& field) {
    TOKLOAD_TRY(check_keys(
        field, {"open", "open_pattern", "close", "close_pattern", "content", "content_args",
                "repeats", "join", "optional", "transform", "transform_each"}));
    Region region{field.key() == "role" ? Region::Part::Markup : part_of(field.key())};
    if (region.part == Region::Part::Markup)
      return fail(ErrorCode::Unsupported, {"a reply's role is always the assistant's"});
    region.field = field.key();
    region.repeats = field["repeats"].bool_or(false);
    if (field["join"] && !(field["join"].is_string() && region.repeats))
      return malformed("join", "is not a string, or the field does not repeat");
    if (field["join"]) region.join = field["join"].text();

    TOKLOAD_ASSIGN(region.close, read_marker(field, "close"));
    TOKLOAD_ASSIGN(region.format, read_format(field["content"], field["content_args"]));
    const bool quotes =
        region.format.kind == Format::Kind::Literal || region.format.kind == Format::Kind::CallList;
    region.typing = region.format.selecting_group ? Typing::None
                    : quotes                      ? Typing::Quoted
                                                  : Typing::Unquoted;
    if (field["transform"]) region.transform = Value::of(field["transform"]);
    region.transforms_each = field["transform_each"].bool_or(false);
    if (region.transforms_each && !region.transform) return malformed("transform", "is missing");
    if (region.transform && mixes_placeholders(*region.transform))
      return malformed("transform", "has a string with both a placeholder and other text");

    TOKLOAD_ASSIGN(std::optional<Pattern> open, read_marker(field, "open"));
    if (!open && syntax_.between) return malformed("open", "is missing from more than one field");
    if (!open) syntax_.between = syntax_.regions.size();
    if (open) syntax_.openers.push_back({*std::move(open), syntax_.regions.size()});
    syntax_.regions.push_back(std::move(region));
    return {};
  }

  static bool mixes_placeholders(const Value& shape) {
    const std::string_view text = shape.is_string() ? std::string_view(shape.text) : "";
    for (std::size_t at = text.find('{'); at != text.npos; at = text.find('{', at + 1)) {
      const std::string_view path = leading_placeholder(text.substr(at));
      if (!path.empty() && path.size() + 2 != text.size()) return true;
    }
    return std::any_of(shape.items.begin(), shape.items.end(), mixes_placeholders);
  }

  Result<Format> read_format(const Json& name, const Json& arguments) {
    // In the order of Format::Kind.
    constexpr std::string_view kNames[] = {
        "text", "int", "float", "bool", "json", "python-call-list", "xml-inline", "kv-lines"};
    const auto* known =
        std::find(std::begin(kNames), std::end(kNames), name ? name.text() : "text");
    if (known == std::end(kNames))
      return fail(ErrorCode::Unsupported, {"the parser ", quote(name.text()), " is unknown"});

    Format format{static_cast<Format::Kind>(known - kNames), arguments["strip"].bool_or(true)};
    format.allows_text = arguments["allow_non_json"].bool_or(false);
    format.dialect.is_python = format.kind == Format::Kind::CallList;
    format.dialect.has_bare_keys = arguments["unquoted_keys"].bool_or(false);
    for (const Json& pair : arguments["string_delims"]) {
      const std::string open(pair.at(0).string()), close(pair.at(1).string());
      if (open.empty() || close.empty())
        return malformed("string_delims", "is not pairs of strings");
      format.dialect.quotes.push_back({open, close});
    }
    if (arguments["line_sep"]) format.line_end = arguments["line_sep"].string();
    if (arguments["kv_sep"]) format.key_end = arguments["kv_sep"].string();
    if (format.line_end.empty() || format.key_end.empty())
      return malformed("line_sep or kv_sep", "is empty");

    if (format.kind == Format::Kind::Tags) TOKLOAD_TRY(read_tags(arguments, format));
    if (arguments["value_parser"]) TOKLOAD_TRY(add_value_format(arguments["value_parser"], format));
    return format;
  }

  Status read_tags(const Json& arguments, Format& format) {
    TOKLOAD_ASSIGN(format.tag, compile(arguments["tag_pattern"].string(), "tag_pattern"));
    const auto has_group = [&groups = format.tag->groups()](std::string_view name) {
      return std::any_of(groups.begin(), groups.end(),
                         [name](const Pattern::Group& group) { return group.name == name; });
    };
    if (!has_group("key")) return malformed("tag_pattern", "has no group named \"key\"");
    format.merges_duplicates = arguments["merge_duplicates"].bool_or(false);

    const Json& selection = arguments["value_parser_by"];
    if (!selection) return {};
    format.selecting_group = selection["group"].string();
    if (!has_group(*format.selecting_group) || !selection["parsers"].is_object())
      return malformed("value_parser_by", "needs a \"group\" of tag_pattern, and \"parsers\"");
    for (const Json& parser : selection["parsers"]) {
      TOKLOAD_TRY(add_value_format(parser, format));
      format.values.back().selector = parser.key();
    }
    return {};
  }

  Status add_value_format(const Json& parser, Format& format) {
    TOKLOAD_ASSIGN(Format value, read_format(parser["name"], parser["args"]));
    if (!parser) value.strips = false;
    format.values.push_back(std::move(value));
    return {};
  }

  Syntax syntax_;
  std::size_t patterns_ = 0;
};

inline Result<Syntax> read_response_template(std::string_view json) {
  Result<Syntax> syntax = ResponseTemplateReader().read(json);
  return syntax ? std::move(syntax) : within("response_template", syntax.error());
}

}  // namespace tokload::TOKLOAD_DETAIL::reply
