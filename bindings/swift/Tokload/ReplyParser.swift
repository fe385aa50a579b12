import CTokload

/// How a model writes its turn: from its `response_template`, or else derived from the chat
/// template. Make it once for a model. Immutable, and safe to share between threads.
public struct ReplySyntax: Sendable {
  private let handle: Handle

  /// Takes what the `ChatTemplate` was made with.
  public init(
    _ tokenizer: Tokenizer, _ template: ChatTemplateArgument? = nil, trustedRoles: [String]? = nil,
    plainVariables: [String]? = nil
  ) throws {
    let options = try chatOptions(tokenizer, template, trustedRoles, plainVariables)
    handle = try Handle(free: tokload_reply_syntax_free, keeping: tokenizer.handle) { made in
      tokenizer.handle.use { tokload_reply_syntax_new($0, options, &made) }
    }
  }

  /// A parser for the reply to `request`, which is the one that the prompt was made of.
  public func start(_ request: ChatRequest) throws -> ReplyParser {
    try ReplyParser(
      Handle(free: tokload_reply_free, keeping: handle) { made in
        request.pass(to: handle) { tokload_reply_new($0, $1.data, $1.size, &made) }
      })
  }
}

/// Reads one reply, whole or in pieces: any split gives the same message. What is cut off or
/// malformed comes back as text, and whatever follows the end of the turn is ignored.
public struct ReplyParser: ~Copyable, Sendable {
  private let handle: Handle
  // The deltas so far, joined.
  private var content = ""
  private var reasoning = ""
  private var toolCalls: [ReplyMessage.ToolCall] = []

  /// Nil while the turn goes on.
  public private(set) var finishReason: ReplyMessage.FinishReason?

  fileprivate init(_ handle: Handle) { self.handle = handle }

  /// Takes every id that was sampled, the stop id too.
  @discardableResult
  public mutating func push(_ id: Int) throws -> ReplyDelta {
    var id = narrow(id)
    return try step { tokload_reply_push($0, &id, 1, &$1) }
  }

  @discardableResult
  public mutating func push(ids: [Int]) throws -> ReplyDelta {
    try withIds(ids) { ids in try step { tokload_reply_push($0, ids.data, ids.size, &$1) } }
  }

  /// Takes text that was decoded with its special tokens.
  @discardableResult
  public mutating func push(text: String) throws -> ReplyDelta {
    try text.withText { text in try step { tokload_reply_push_text($0, text.data, text.size, &$1) }
    }
  }

  /// Ends the output, and gives whatever was held back.
  @discardableResult
  public mutating func finish() throws -> ReplyDelta { try step { tokload_reply_finish($0, &$1) } }

  /// The message so far.
  public mutating func message() throws -> ReplyMessage {
    let json = try json { tokload_reply_message_json($0, &$1) }
    return try ReplyMessage(
      json: json, content: content, reasoning: reasoning, toolCalls: toolCalls,
      finishReason: finishReason)
  }

  /// The last delta, as OpenAI's `delta`.
  public mutating func deltaJSON() throws -> String {
    try json { tokload_reply_delta_json($0, &$1) }
  }

  private mutating func step(_ call: (OpaquePointer?, inout tokload_delta) -> tokload_status) throws
    -> ReplyDelta
  {
    let delta = try handle.use { parser in
      var delta = tokload_delta()
      try check(call(parser, &delta))
      return ReplyDelta(delta)
    }
    content += delta.content
    reasoning += delta.reasoning
    toolCalls += delta.toolCalls
    finishReason = delta.finishReason
    return delta
  }

  private mutating func json(_ call: (OpaquePointer?, inout tokload_text) -> tokload_status) throws
    -> String
  {
    try handle.use { parser in
      var json = tokload_text()
      try check(call(parser, &json))
      return String(json)
    }
  }
}
