import Foundation

public typealias Message = [String: any Sendable]
public typealias ToolSpec = [String: any Sendable]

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
