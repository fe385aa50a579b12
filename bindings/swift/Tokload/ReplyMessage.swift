import CTokload

/// An assistant's turn.
public struct ReplyMessage: Sendable, Equatable {
  public struct ToolCall: Sendable, Equatable {
    /// The model's own if it writes one, or else nine letters and digits.
    public let id: String
    public let name: String
    /// A JSON object.
    public let arguments: String
  }

  /// The raw values are OpenAI's words.
  public enum FinishReason: String, Sendable {
    /// The model ended its turn.
    case stop
    /// The same, and it waits for the results of its calls.
    case toolCalls = "tool_calls"
    /// The output ended before the turn did.
    case length
  }

  public let content, reasoning: String
  public let toolCalls: [ToolCall]
  /// Any others that a `response_template` has, once the turn has ended.
  public let fields: [String: RawJSON]
  /// Nil while the turn goes on.
  public let finishReason: FinishReason?
  /// As OpenAI's `message`.
  public let json: String

  /// The same, to add to the messages of the next request.
  public var chatMessage: Message {
    var message: Message = fields
    message["role"] = "assistant"
    message["content"] = content
    if !reasoning.isEmpty { message["reasoning_content"] = reasoning }
    if !toolCalls.isEmpty {
      message["tool_calls"] = toolCalls.map { call -> Message in
        let function: Message = ["name": call.name, "arguments": RawJSON(call.arguments)]
        return ["id": call.id, "type": "function", "function": function]
      }
    }
    return message
  }

  init(
    json: String, content: String, reasoning: String, toolCalls: [ToolCall],
    finishReason: FinishReason?
  ) throws {
    let usual = ["role", "content", "reasoning_content", "tool_calls"]
    fields = try RawJSON(json).members().filter { !usual.contains($0.key) }
    (self.json, self.content, self.reasoning) = (json, content, reasoning)
    (self.toolCalls, self.finishReason) = (toolCalls, finishReason)
  }
}

/// What one call of a `ReplyParser` added to the message.
public struct ReplyDelta: Sendable, Equatable {
  public let content, reasoning: String
  /// Each is whole.
  public let toolCalls: [ReplyMessage.ToolCall]
  /// The place of the first of those in the message.
  public let firstCall: Int
  /// Nil while the turn goes on.
  public let finishReason: ReplyMessage.FinishReason?

  public var isEmpty: Bool { content.isEmpty && reasoning.isEmpty && toolCalls.isEmpty }

  init(_ delta: tokload_delta) {
    (content, reasoning) = (String(delta.content), String(delta.reasoning))
    toolCalls = Array(delta.calls, count: delta.call_count) {
      .init(id: String($0.id), name: String($0.name), arguments: String($0.arguments))
    }
    firstCall = delta.first_call
    finishReason =
      switch delta.finish_reason {
      case Int(TOKLOAD_FINISH_STOP): .stop
      case Int(TOKLOAD_FINISH_TOOL_CALLS): .toolCalls
      case Int(TOKLOAD_FINISH_LENGTH): .length
      default: nil
      }
  }
}
