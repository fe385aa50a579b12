// Writes Swift's untyped values as JSON. Foundation's writer cannot order keys but by the alphabet,
// and writes 1.0 as 1; a template that prints the value would then give another prompt.
import Foundation

/// What an object stands for, which decides the order of its keys. Keys that an order does not list
/// come after those that it does, sorted.
private enum KeyOrder {
  /// A message, a tool, a call or a document.
  case chat
  /// A JSON schema.
  case schema
  /// Schemas by the names of parameters. Those that are required come first, as in a signature.
  case parameters(required: [String])
  /// The caller's own data, in which no key has a meaning.
  case data

  // As in transformers' `get_json_schema` and its guide to tools.
  private static let chatKeys = [
    "role", "id", "type", "function", "name", "description", "parameters", "arguments", "return",
    "title", "text", "content",
  ]
  private static let schemaKeys = [
    "type", "anyOf", "items", "prefixItems", "properties", "required", "additionalProperties",
    "enum", "nullable", "description",
  ]

  func arrange(_ object: [String: Any]) -> [(key: String, value: Any)] {
    let listed =
      switch self {
      case .chat: Self.chatKeys
      case .schema: Self.schemaKeys
      case .parameters(let required): required
      case .data: [String]()
      }
    return object.map { (rank: listed.firstIndex(of: $0.key) ?? .max, member: $0) }
      .sorted { ($0.rank, $0.member.key) < ($1.rank, $1.member.key) }.map(\.member)
  }

  /// The order within the member `key` of an object.
  func inside(_ key: String, of members: [(key: String, value: Any)]) -> KeyOrder {
    switch (self, key) {
    case (.chat, "parameters"), (.chat, "return"), (.parameters, _): .schema
    case (.chat, "arguments"), (.schema, "default"): .data
    case (.schema, "$defs"): .parameters(required: [])
    case (.schema, "properties"):
      .parameters(required: members.first { $0.key == "required" }?.value as? [String] ?? [])
    default: self
    }
  }
}

/// These let a cast find an optional or a list of pairs, whatever it holds.
private protocol AnyOptional { var wrapped: Any? { get } }
private protocol AnyPairs { var pairs: [(key: String, value: Any)] { get } }

extension Optional: AnyOptional {
  fileprivate var wrapped: Any? { map { $0 } }
}
extension KeyValuePairs: AnyPairs where Key == String {
  fileprivate var pairs: [(key: String, value: Any)] { map { ($0.key, $0.value) } }
}

struct JSONWriter {
  /// Past the library's own limit, and well within a thread's stack.
  private static let deepest = 80

  private var output: [UInt8] = []

  static func bytes(of value: Any) throws -> [UInt8] {
    var writer = JSONWriter()
    try writer.write(value, .chat, depth: 0)
    return writer.output
  }

  static func text(of value: Any) throws -> String {
    try String(decoding: bytes(of: value), as: UTF8.self)
  }

  private mutating func write(_ value: Any, _ order: KeyOrder, depth: Int) throws {
    guard depth < Self.deepest else {
      throw TokenizerError.limitExceeded("chat request: its values are nested too deeply")
    }
    switch value {
    case let string as String: write(string)
    case let optional as AnyOptional:
      try write(optional.wrapped ?? NSNull(), order, depth: depth + 1)
    case let object as [String: Any]: try write(members: order.arrange(object), order, depth: depth)
    case let object as AnyPairs: try write(members: object.pairs, order, depth: depth)
    case let list as [Any]:
      output += "[".utf8
      for (at, element) in list.enumerated() {
        if at != 0 { output += ",".utf8 }
        try write(element, order, depth: depth + 1)
      }
      output += "]".utf8
    case let string as Substring: write(String(string))
    default: output += try Self.spelling(of: value).utf8
    }
  }

  private mutating func write(members: [(key: String, value: Any)], _ order: KeyOrder, depth: Int)
    throws
  {
    output += "{".utf8
    for (at, member) in members.enumerated() {
      if at != 0 { output += ",".utf8 }
      write(member.key)
      output += ":".utf8
      try write(member.value, order.inside(member.key, of: members), depth: depth + 1)
    }
    output += "}".utf8
  }

  private mutating func write(_ string: String) {
    output.append(UInt8(ascii: "\""))
    string.withText { text in
      var rest = text.bytes[...]
      while let at = rest.firstIndex(where: {
        $0 < 0x20 || $0 == UInt8(ascii: "\"") || $0 == UInt8(ascii: "\\")
      }) {
        output += UnsafeRawBufferPointer(rebasing: rest[..<at])
        output += (rest[at] < 0x10 ? "\\u000" : "\\u00").utf8
        output += String(rest[at], radix: 16).utf8
        rest = rest[(at + 1)...]
      }
      output += UnsafeRawBufferPointer(rebasing: rest)
    }
    output.append(UInt8(ascii: "\""))
  }

  private static func spelling(of value: Any) throws -> String {
    // A cast would take an NSNumber of 1 for `true`, and one of 2.0 for 2.
    if type(of: value) is NSNumber.Type, let number = value as? NSNumber {
      if type(of: number) == type(of: NSNumber(value: true)) { return "\(number.boolValue)" }
      let isFloat = ["d", "f"].contains(String(cString: number.objCType))
      return isFloat ? try spelling(of: number.doubleValue) : number.stringValue
    }
    switch value {
    case is NSNull: return "null"
    case let truth as Bool: return "\(truth)"
    case let number as any BinaryInteger: return "\(number)"
    case let number as any FloatingPoint where number.isFinite: return "\(number)"
    case let number as Decimal where number.isFinite: return "\(number)"
    case let raw as RawJSON where raw.isOneValue: return raw.text
    default:
      throw TokenizerError.invalidArgument(
        "chat request: JSON cannot hold the \(type(of: value)) \(value)")
    }
  }
}
