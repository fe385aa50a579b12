#pragma once

#include <map>
#include <set>

#include "tokload/detail/chat/reply/body_reader.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// The tools of a request: their names, and the types that their schemas give their parameters.
class Tools {
 public:
  Tools() = default;
  /// From a list of schemas, each with or without a "function" around it.
  explicit Tools(const Value& schemas) {
    for (const Value& schema : schemas.items) {
      const Value& function = schema.find("function") ? member(schema, "function") : schema;
      const Value &name = member(function, "name"), &root = member(function, "parameters");
      if (!name.is_string()) continue;
      Parameters& parameters = tools_[name.text];
      const Definitions definitions = definitions_in(root);
      for (const Value& property : member(root, "properties").items) {
        add_types(property, &definitions, parameters[property.key]);
        parameter_names_.insert(property.key);
      }
    }
  }

  [[nodiscard]] bool empty() const { return tools_.empty(); }
  [[nodiscard]] bool has(std::string_view name) const { return tools_.count(name) != 0; }
  /// Whether any tool has it.
  [[nodiscard]] bool has_parameter(std::string_view name) const {
    return parameter_names_.count(name) != 0;
  }

  /// The longest name of a tool that an id such as "functions.name:0" is made of, or none.
  [[nodiscard]] std::string_view named_in(std::string_view id, Steps& steps) const {
    std::string_view found;
    steps.spend(tools_.size());
    for (const auto& [name, parameters] : tools_) {
      if (name.size() > found.size() && is_made_of(id, name)) found = name;
    }
    return found;
  }

  /// Gives the strings among `arguments` the types that the tool asks for, where they can be.
  void assign_types(std::string_view name, Value& arguments, Typing typing) const {
    if (typing == Typing::None) return;
    for (Value& argument : arguments.items) {
      const Types& types = types_of(name, argument.key);
      if (typing == Typing::Quoted && allows(types, Type::String)) continue;
      if (argument.is_list() && !allows(types, Type::Array)) {
        for (Value& item : argument.items) convert(item, types);
      } else if (typing == Typing::Guessed) {
        guess(argument, types);
      } else {
        convert(argument, types);
      }
    }
  }

 private:
  enum class Type : std::uint8_t { String, Integer, Number, Boolean, Null, Array, Object };
  using Types = std::vector<Type>;  ///< In the schema's order.
  using Parameters = std::map<std::string, Types, std::less<>>;
  using Definitions = std::map<std::string, Types>;  ///< By what a "$ref" calls them.

  static const Value& member(const Value& object, std::string_view name) {
    static const Value& kNull = *new Value;  // Never destroyed, so it serves at exit too.
    const Value* found = object.find(name);
    return found != nullptr ? *found : kNull;
  }
  static bool allows(const Types& types, Type type) {
    return std::find(types.begin(), types.end(), type) != types.end();
  }
  static void add(Type type, Types& types) {
    if (!allows(types, type)) types.push_back(type);
  }

  /// Whether `id` is `name`, but for any namespace before it and any number after it.
  static bool is_made_of(std::string_view id, std::string_view name) {
    const std::size_t at = id.rfind(name);
    if (at == id.npos || (at != 0 && (is_word_byte(id[at - 1]) || id[at - 1] == '-'))) return false;
    std::string_view number = id.substr(at + name.size());
    if (number.size() > 1 && (number[0] == '_' || !is_word_byte(number[0])))
      number.remove_prefix(1);
    return std::all_of(number.begin(), number.end(), chat::is_ascii_digit);
  }

  static Definitions definitions_in(const Value& root) {
    Definitions definitions;
    for (const char* place : {"$defs", "definitions"}) {
      for (const Value& schema : member(root, place).items)
        add_types(schema, nullptr, definitions[concat({"#/", place, "/", schema.key})]);
    }
    return definitions;
  }

  static void add_types(const Value& schema, const Definitions* definitions, Types& types) {
    constexpr std::string_view kNames[] = {"string", "integer", "number", "boolean",
                                           "null",   "array",   "object"};
    const Value& declared = member(schema, "type");
    for (const Value& name :
         declared.is_list() ? Span<const Value>(declared.items) : Span<const Value>(&declared, 1)) {
      const auto* known = std::find(std::begin(kNames), std::end(kNames), name.text);
      if (name.is_string() && known != std::end(kNames))
        add(static_cast<Type>(known - kNames), types);
    }
    for (const char* choices : {"anyOf", "oneOf", "allOf"}) {
      for (const Value& choice : member(schema, choices).items)
        add_types(choice, definitions, types);
    }
    if (definitions != nullptr && definitions->count(member(schema, "$ref").text) != 0) {
      for (const Type type : definitions->at(member(schema, "$ref").text)) add(type, types);
    }
    const std::vector<Value>& listed = member(schema, "enum").items;
    if ((!listed.empty() && listed[0].is_string()) || member(schema, "const").is_string())
      add(Type::String, types);
    if (member(schema, "nullable").text == "true") add(Type::Null, types);
  }

  [[nodiscard]] const Types& types_of(std::string_view name, std::string_view key) const {
    static const Types& kNone = *new Types;  // Never destroyed, as above.
    const auto tool = tools_.find(name);
    if (tool == tools_.end()) return kNone;
    const auto parameter = tool->second.find(key);
    return parameter != tool->second.end() ? parameter->second : kNone;
  }

  static void convert(Value& value, const Types& types) {
    for (std::size_t at = 0; at < types.size() && value.is_string(); ++at) {
      if (auto typed = as_type(stripped(value.text), types[at])) value.become(*std::move(typed));
    }
  }

  /// Takes bare text for the literal that it spells, if `types` allow that. Only if they allow no
  /// string either is it read loosely, as "1" for true or "007" for 7.
  static void guess(Value& value, const Types& types) {
    if (!value.is_string()) return;
    std::optional<Value> literal = as_literal(value.text);
    if (literal && (types.empty() || fits(*literal, types))) {
      value.become(*std::move(literal));
    } else if (!allows(types, Type::String)) {
      convert(value, types);
    }
  }

  /// `literal` is no string.
  static bool fits(const Value& literal, const Types& types) {
    if (literal.is_list()) return allows(types, Type::Array);
    if (literal.is_object()) return allows(types, Type::Object);
    const std::optional<JsonNumber> number = JsonNumber::parse(literal.text);
    if (!number) return allows(types, literal.is_null() ? Type::Null : Type::Boolean);
    return allows(types, Type::Number) || (number->whole && allows(types, Type::Integer));
  }

  static std::optional<Value> as_type(std::string_view text, Type type) {
    if (type == Type::String) return std::nullopt;
    if (type == Type::Number) return as_number(text);
    if (type == Type::Boolean) return as_boolean(text);
    if (type == Type::Integer) {
      if (std::optional<Value> integer = as_integer(text)) return integer;
      // To JSON Schema, 3.0 is an integer too.
      const double number = chat::read_float(text).value_or(0.5);
      if (!(std::abs(number) < 0x1p63) || number != std::floor(number)) return std::nullopt;
      return Value::scalar(std::to_string(static_cast<std::int64_t>(number)));
    }
    std::optional<Value> value = as_literal(text);
    return value && fits(*value, {type}) ? std::move(value) : std::nullopt;
  }

  /// In JSON or in Python, and other than a string.
  static std::optional<Value> as_literal(std::string_view text) {
    std::optional<Value> value = read_literal(text, Dialect());
    if (!value) value = read_literal(text, Dialect::python());
    return value && !value->is_string() ? std::move(value) : std::nullopt;
  }

  std::map<std::string, Parameters, std::less<>> tools_;
  std::set<std::string, std::less<>> parameter_names_;
};

}  // namespace tokload::TOKLOAD_DETAIL::reply
