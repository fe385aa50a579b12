// JSON that is passed on as it is written. Foundation's parser would lose the order of keys, and
// refuses numbers that a model may write. So the text is only cut here, and the library checks it.
import Foundation

/// JSON text, as a value in a message, a tool or a variable. Its members keep their order.
public struct RawJSON: Sendable, Equatable {
  public var text: String

  public init(_ text: String) { self.text = text }

  /// Any other text could add members to the request that it is put in, or vanish from it.
  var isOneValue: Bool {
    outermostParts(of: text.utf8[...])?.count == 1 && !text.allSatisfy(\.isWhitespace)
  }

  /// Of an object that the library has written.
  func members() throws -> [String: RawJSON] {
    let parts = outermostParts(of: text.utf8.dropFirst().dropLast()) ?? []
    var members: [String: RawJSON] = [:]
    for at in stride(from: 1, to: parts.count, by: 2) {
      let key = try JSONDecoder().decode(String.self, from: Data(parts[at - 1]))
      let value = parts[at].drop { $0 == UInt8(ascii: " ") }
      members[key] = RawJSON(String(decoding: value, as: UTF8.self))
    }
    return members
  }
}

/// Cuts at the commas and colons that are in no string or bracket. Nil unless those all close.
private func outermostParts(of json: Substring.UTF8View) -> [Substring.UTF8View]? {
  var parts: [Substring.UTF8View] = []
  var (begin, depth) = (json.startIndex, 0)
  var (isInString, isEscaped) = (false, false)
  for at in json.indices {
    switch Unicode.Scalar(json[at]) {
    case _ where isEscaped: isEscaped = false
    case "\\" where isInString: isEscaped = true
    case "\"": isInString.toggle()
    case _ where isInString: break
    case "[", "{": depth += 1
    case "]", "}":
      depth -= 1
      if depth < 0 { return nil }
    case "," where depth == 0, ":" where depth == 0:
      parts.append(json[begin..<at])
      begin = json.index(after: at)
    default: break
    }
  }
  return isInString || depth != 0 ? nil : parts + [json[begin...]]
}
