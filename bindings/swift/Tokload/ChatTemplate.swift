import CTokload
import Foundation

public enum ChatTemplateArgument: Sendable, Equatable {
  /// Jinja to use in place of the tokenizer's templates.
  case literal(String)
  /// One of the tokenizer's templates.
  case name(String)
}

/// A conversation, as JSON.
public struct ChatRequest: Sendable {
  let json: Data

  /// From an object with "messages", and optionally "tools", "add_generation_prompt",
  /// "continue_final_message" and any other variable. Templates see members in the order given.
  public init(json: Data) { self.json = json }

  /// Dictionaries have no order, so templates see their keys sorted.
  public init(
    messages: [Message], tools: [ToolSpec]? = nil, addGenerationPrompt: Bool = true,
    variables: [String: any Sendable] = [:]
  ) throws {
    var request: [String: Any] = ["add_generation_prompt": addGenerationPrompt]
    for (name, value) in variables { request[name] = value }
    request["messages"] = messages
    if let tools { request["tools"] = tools }
    json = try serialize(request)
  }
}

/// A parsed chat template. Immutable, and safe to share between threads.
public struct ChatTemplate: Sendable {
  private let handle: Handle

  /// Messages of `trustedRoles` may hold control tokens; by default these are "system" and
  /// "developer". Any other message, and the `plainVariables`, by default "tools" and "documents",
  /// are plain text, but for the template's reasoning tags in an assistant's content.
  public init(
    _ tokenizer: Tokenizer, _ template: ChatTemplateArgument? = nil, trustedRoles: [String]? = nil,
    plainVariables: [String]? = nil
  ) throws {
    var options: [String: Any] = [:]
    switch template {
    case .literal(let text): options["template_text"] = text
    case .name(let name): options["template_name"] = name
    case nil: if !tokenizer.hasChatTemplate { throw TokenizerError.missingChatTemplate }
    }
    if let trustedRoles { options["trusted_roles"] = trustedRoles }
    if let plainVariables { options["plain_variables"] = plainVariables }
    let json = String(decoding: try serialize(options), as: UTF8.self)
    handle = try Handle(free: tokload_chat_free) { made in
      tokenizer.handle.use { tokload_chat_new($0, json, &made) }
    }
  }

  public func encode(_ request: ChatRequest) throws -> [Int] {
    try call(request) { chat, json, size in
      try collectIds(forBytes: size + 4096) { tokload_chat_encode(chat, json, size, $0, $1, &$2) }
    }
  }

  /// Drops the oldest turns until there are at most `maxTokens` ids. System messages and the last
  /// turn are kept, and a call stays with its result. If that is too long, this throws.
  public func encode(_ request: ChatRequest, maxTokens: Int) throws -> [Int] {
    guard maxTokens > 0 else {
      throw TokenizerError.limitExceeded("no prompt fits in \(maxTokens) tokens")
    }
    var options = tokload_chat_full_options()
    options.size = MemoryLayout<tokload_chat_full_options>.stride
    options.max_tokens = maxTokens
    var prompt: UnsafePointer<tokload_prompt>?
    defer { tokload_prompt_free(prompt) }
    try call(request) { try check(tokload_chat_encode_full($0, $1, $2, &options, &prompt)) }
    return prompt.map { [Int]($0.pointee.ids) } ?? []
  }

  /// The prompt as text. Encoding that would let users' text become control tokens.
  public func render(_ request: ChatRequest) throws -> String {
    var prompt: UnsafePointer<tokload_prompt>?
    defer { tokload_prompt_free(prompt) }
    try call(request) { try check(tokload_chat_render($0, $1, $2, &prompt)) }
    return prompt.map { String($0.pointee.text) } ?? ""
  }

  private func call<Value>(
    _ request: ChatRequest, _ body: (OpaquePointer?, UnsafePointer<CChar>?, Int) throws -> Value
  ) rethrows -> Value {
    try handle.use { chat in
      try request.json.withUnsafeBytes {
        try body(chat, $0.assumingMemoryBound(to: CChar.self).baseAddress, $0.count)
      }
    }
  }
}

/// The template that was last asked for, so that a conversation parses it once.
final class TemplateCache: @unchecked Sendable {
  private let lock = NSLock()
  private var last: (argument: ChatTemplateArgument?, template: ChatTemplate)?

  func get(_ argument: ChatTemplateArgument?, make: () throws -> ChatTemplate) rethrows
    -> ChatTemplate
  {
    try lock.withLock {
      if let last, last.argument == argument { return last.template }
      let template = try make()
      last = (argument, template)
      return template
    }
  }
}

private func serialize(_ object: [String: Any]) throws -> Data {
  // On Apple's platforms, writing anything else would raise an exception that Swift cannot catch.
  guard JSONSerialization.isValidJSONObject(object) else {
    throw TokenizerError.invalidArgument("chat request: it holds a value that JSON cannot")
  }
  return try JSONSerialization.data(withJSONObject: object, options: .sortedKeys)
}
