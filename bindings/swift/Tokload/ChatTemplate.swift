import CTokload

public enum ChatTemplateArgument: Sendable, Equatable {
  /// Jinja to use in place of the tokenizer's templates.
  case literal(String)
  /// One of the tokenizer's templates.
  case name(String)

  /// By their bytes. Swift's strings are equal whether an accent is composed or not, but their ids
  /// are not.
  public static func == (one: Self, other: Self) -> Bool {
    switch (one, other) {
    case (.literal(let one), .literal(let other)), (.name(let one), .name(let other)):
      one.withText { one in other.withText { one.bytes.elementsEqual($0.bytes) } }
    default: false
    }
  }
}

/// A parsed chat template. Immutable, and safe to share between threads.
public struct ChatTemplate: Sendable {
  /// What a template has a place for.
  public struct Support: Sendable, Equatable {
    public let system, tools, toolCalls, parallelToolCalls, toolResults, reasoning: Bool
    public let images, audio, video: Bool
  }

  /// A prompt with its ids.
  public struct Prompt: Sendable, Equatable {
    public let text: String
    /// The same text, in trusted and plain parts.
    public let segments: [TextSegment]
    public let ids: [Int]
    /// If it was asked for, whether the assistant wrote each id.
    public let assistantMask: [Bool]
    /// The first so many that are not system messages were left out.
    public let droppedMessages: Int
  }

  private let handle: Handle

  /// Messages of `trustedRoles` may hold control tokens; by default these are "system" and
  /// "developer". Any other message, and the `plainVariables`, by default "tools" and "documents",
  /// are plain text, but for the template's reasoning tags in an assistant's content.
  public init(
    _ tokenizer: Tokenizer, _ template: ChatTemplateArgument? = nil, trustedRoles: [String]? = nil,
    plainVariables: [String]? = nil
  ) throws {
    let options = try chatOptions(tokenizer, template, trustedRoles, plainVariables)
    handle = try Handle(free: tokload_chat_free, keeping: tokenizer.handle) { made in
      tokenizer.handle.use { tokload_chat_new($0, options, &made) }
    }
  }

  public func encode(_ request: ChatRequest) throws -> [Int] {
    try request.pass(to: handle) { chat, json in
      try collectIds(forBytes: json.size + 4096) {
        tokload_chat_encode(chat, json.data, json.size, $0, $1, &$2)
      }
    }
  }

  /// Drops the oldest turns until there are at most `maxTokens` ids. System messages and the last
  /// turn are kept, and a call stays with its result. If that is too long, this throws.
  public func encode(_ request: ChatRequest, maxTokens: Int) throws -> [Int] {
    try encodeFull(request, maxTokens: maxTokens).ids
  }

  /// The ids with their text, fitted as by `encode(_:maxTokens:)`.
  public func encodeFull(_ request: ChatRequest, maxTokens: Int? = nil, assistantMask: Bool = false)
    throws -> Prompt
  {
    if let maxTokens, maxTokens <= 0 {
      throw TokenizerError.limitExceeded("no prompt fits in \(maxTokens) tokens")
    }
    var options = tokload_chat_full_options()
    options.size = MemoryLayout.stride(ofValue: options)
    options.max_tokens = maxTokens ?? 0
    options.assistant_mask = flag(assistantMask)
    return try withPrompt(of: request) {
      tokload_chat_encode_full($0, $1.data, $1.size, &options, &$2)
    } read: { prompt in
      Prompt(
        text: String(prompt.text), segments: Self.segments(of: prompt), ids: [Int](prompt.ids),
        assistantMask: Array(prompt.assistant_mask, count: prompt.ids.size) { $0 != 0 },
        droppedMessages: prompt.dropped_messages)
    }
  }

  /// The prompt as text. Encoding that would let users' text become control tokens.
  public func render(_ request: ChatRequest) throws -> String {
    try withPrompt(of: request, make: Self.render) { String($0.text) }
  }

  /// The prompt in trusted and plain parts, as an `IncrementalEncoder` takes it.
  public func segments(_ request: ChatRequest) throws -> [TextSegment] {
    try withPrompt(of: request, make: Self.render, read: Self.segments)
  }

  /// With these, a prompt's segments encode to the ids of `encode`.
  public var encodeOptions: EncodeOptions {
    handle.use {
      let options = tokload_chat_encode_options($0).pointee
      return EncodeOptions(
        addSpecialTokens: options.no_add_special == 0, markup: String(options.markup))
    }
  }

  public func supports() throws -> Support {
    var has = tokload_chat_support()
    try handle.use { try check(tokload_chat_supports($0, &has)) }
    return Support(
      system: has.system, tools: has.tools, toolCalls: has.tool_calls,
      parallelToolCalls: has.parallel_tool_calls, toolResults: has.tool_results,
      reasoning: has.reasoning, images: has.images, audio: has.audio, video: has.video)
  }

  private func withPrompt<Value>(
    of request: ChatRequest,
    make: (OpaquePointer?, tokload_text, inout UnsafePointer<tokload_prompt>?) -> tokload_status,
    read: (tokload_prompt) -> Value
  ) throws -> Value {
    var prompt: UnsafePointer<tokload_prompt>?
    defer { tokload_prompt_free(prompt) }
    try request.pass(to: handle) { try check(make($0, $1, &prompt)) }
    return read(prompt!.pointee)
  }

  private static func render(
    _ chat: OpaquePointer?, _ json: tokload_text, _ prompt: inout UnsafePointer<tokload_prompt>?
  ) -> tokload_status {
    tokload_chat_render(chat, json.data, json.size, &prompt)
  }

  private static func segments(of prompt: tokload_prompt) -> [TextSegment] {
    Array(prompt.segments, count: prompt.segment_count) {
      TextSegment(text: String($0.text), isTrusted: $0.trusted)
    }
  }
}

extension ChatRequest {
  func pass<Value>(to handle: Handle, _ body: (OpaquePointer?, tokload_text) throws -> Value)
    rethrows -> Value
  {
    try handle.use { pointer in try json.withUnsafeBytes { try body(pointer, tokload_text($0)) } }
  }
}

/// The JSON that C takes for a template, and for the syntax of its replies.
func chatOptions(
  _ tokenizer: Tokenizer, _ template: ChatTemplateArgument?, _ trustedRoles: [String]?,
  _ plainVariables: [String]?
) throws -> String {
  var options: [String: Any] = [:]
  if case .literal(let text) = template {
    options["template_text"] = text
  } else if !tokenizer.hasChatTemplate {
    throw TokenizerError.missingChatTemplate
  }
  if case .name(let name) = template { options["template_name"] = name }
  if let trustedRoles { options["trusted_roles"] = trustedRoles }
  if let plainVariables { options["plain_variables"] = plainVariables }
  return try JSONWriter.text(of: options)
}
