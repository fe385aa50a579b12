import Foundation

public typealias Message = [String: any Sendable]
public typealias ToolSpec = [String: any Sendable]

/// JSON text, as a value in a message, a tool or a variable. Its members keep their order.
public struct RawJSON: Sendable, Equatable {
  public var text: String

  public init(_ text: String) { self.text = text }

  /// Any other text could add members to the request that it is put in.
  var isOneValue: Bool {
    (try? JSONSerialization.jsonObject(with: Data(text.utf8), options: .fragmentsAllowed)) != nil
  }
}

/// A conversation, as JSON.
public struct ChatRequest: Sendable {
  let json: Data

  /// From an object with "messages", and optionally "tools", "add_generation_prompt",
  /// "continue_final_message" and any other variable. Templates see members in the order given.
  public init(json: Data) { self.json = json }

  /// A dictionary has no order, and many templates print one. Its keys get the order in which
  /// transformers writes tools and calls. To choose another, use `KeyValuePairs` or `RawJSON`.
  public init(
    messages: [Message], tools: [ToolSpec]? = nil, addGenerationPrompt: Bool = true,
    variables: [String: any Sendable] = [:]
  ) throws {
    var request: [String: Any] = ["add_generation_prompt": addGenerationPrompt]
    for (name, value) in variables { request[name] = value }
    request["messages"] = messages
    if let tools { request["tools"] = tools }
    json = try Data(JSONWriter.bytes(of: request))
  }
}
