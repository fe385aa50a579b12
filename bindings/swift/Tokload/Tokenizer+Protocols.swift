// The members of swift-transformers' and MLX's `Tokenizer` protocols, so that conforming to either
// takes an empty extension.
import CTokload
import Foundation

public typealias Message = [String: any Sendable]
public typealias ToolSpec = [String: any Sendable]

public enum AutoTokenizer {
  public static func from(modelFolder: URL) async throws -> Tokenizer {
    try Tokenizer(contentsOf: modelFolder)
  }
}

// MARK: Encoding and decoding

extension Tokenizer {
  /// Traps, as swift-transformers does, if the tokenizer has no ids for the text. `encode(_:)`
  /// throws instead.
  public func encode(text: String) -> [Int] { encode(text: text, addSpecialTokens: true) }
  public func encode(text: String, addSpecialTokens: Bool) -> [Int] {
    orTrap("encode(_:)") { try encode(text, addSpecialTokens: addSpecialTokens) }
  }
  public func callAsFunction(_ text: String, addSpecialTokens: Bool = true) -> [Int] {
    encode(text: text, addSpecialTokens: addSpecialTokens)
  }
  public func tokenize(text: String) -> [String] {
    encode(text: text, addSpecialTokens: false).compactMap(convertIdToToken)
  }

  /// Passes over ids that no token has, as swift-transformers does. `decode(_:)` throws instead.
  public func decode(tokens: [Int]) -> String { decode(tokens: tokens, skipSpecialTokens: false) }
  public func decode(tokens: [Int], skipSpecialTokens: Bool) -> String {
    let known = tokens.filter((0..<vocabularySize).contains)
    return orTrap("decode(_:)") { try decode(known, skipSpecialTokens: skipSpecialTokens) }
  }
  public func decode(tokenIds: [Int], skipSpecialTokens: Bool = false) -> String {
    decode(tokens: tokenIds, skipSpecialTokens: skipSpecialTokens)
  }
}

/// For a member that cannot throw and has no right answer. An empty one would pass for success.
private func orTrap<Value>(_ throwingTwin: String, _ body: () throws -> Value) -> Value {
  do { return try body() } catch {
    fatalError("Tokload: \(error). To handle this, call \(throwingTwin), which throws.")
  }
}

// MARK: The vocabulary

extension Tokenizer {
  public func convertTokenToId(_ token: String) -> Int? {
    var id = tokload_id(TOKLOAD_NO_TOKEN)
    handle.use { tokenizer in _ = token.withText { tokload_find(tokenizer, $0.data, $0.size, &id) }
    }
    return present(id)
  }
  public func convertIdToToken(_ id: Int) -> String? { token(id) { String($0.spelling) } }
  public func convertTokensToIds(_ tokens: [String]) -> [Int?] { tokens.map(convertTokenToId) }
  public func convertIdsToTokens(_ ids: [Int]) -> [String?] { ids.map(convertIdToToken) }

  public var bosTokenId: Int? { info { present($0.roles.bos) } }
  public var eosTokenId: Int? { info { present($0.roles.eos) } }
  public var unknownTokenId: Int? { info { present($0.roles.unk) } }
  public var bosToken: String? { bosTokenId.flatMap(convertIdToToken) }
  public var eosToken: String? { eosTokenId.flatMap(convertIdToToken) }
  public var unknownToken: String? { unknownTokenId.flatMap(convertIdToToken) }

  private func present(_ id: tokload_id) -> Int? { id < 0 ? nil : Int(id) }
}

// MARK: Chat

extension Tokenizer {
  public var hasChatTemplate: Bool { info { $0.chat_template_count != 0 } }

  /// More than `maxLength` ids are an error, unless `truncation` lets the oldest turns be dropped.
  public func applyChatTemplate(
    messages: [Message], chatTemplate: ChatTemplateArgument? = nil,
    addGenerationPrompt: Bool = true, truncation: Bool = false, maxLength: Int? = nil,
    tools: [ToolSpec]? = nil, additionalContext: [String: any Sendable]? = nil
  ) throws -> [Int] {
    let template = try lastTemplate.get(chatTemplate) { try ChatTemplate(self, chatTemplate) }
    let request = try ChatRequest(
      messages: messages, tools: tools, addGenerationPrompt: addGenerationPrompt,
      variables: additionalContext ?? [:])
    if truncation, let maxLength { return try template.encode(request, maxTokens: maxLength) }
    let ids = try template.encode(request)
    if let maxLength, ids.count > maxLength {
      throw TokenizerError.limitExceeded(
        "the prompt has \(ids.count) tokens, and maxLength is \(maxLength)")
    }
    return ids
  }

  // Default arguments do not satisfy a protocol, so each of its spellings is declared.

  public func applyChatTemplate(messages: [Message]) throws -> [Int] {
    try applyChatTemplate(messages: messages, maxLength: nil)
  }
  public func applyChatTemplate(messages: [Message], tools: [ToolSpec]?) throws -> [Int] {
    try applyChatTemplate(messages: messages, maxLength: nil, tools: tools)
  }
  public func applyChatTemplate(
    messages: [Message], tools: [ToolSpec]?, additionalContext: [String: any Sendable]?
  ) throws -> [Int] {
    try applyChatTemplate(
      messages: messages, maxLength: nil, tools: tools, additionalContext: additionalContext)
  }
  public func applyChatTemplate(messages: [Message], chatTemplate: ChatTemplateArgument) throws
    -> [Int]
  {
    try applyChatTemplate(messages: messages, chatTemplate: chatTemplate, maxLength: nil)
  }
  public func applyChatTemplate(messages: [Message], chatTemplate: String) throws -> [Int] {
    try applyChatTemplate(messages: messages, chatTemplate: .literal(chatTemplate))
  }
  public func applyChatTemplate(
    messages: [Message], chatTemplate: ChatTemplateArgument?, addGenerationPrompt: Bool,
    truncation: Bool, maxLength: Int?, tools: [ToolSpec]?
  ) throws -> [Int] {
    try applyChatTemplate(
      messages: messages, chatTemplate: chatTemplate, addGenerationPrompt: addGenerationPrompt,
      truncation: truncation, maxLength: maxLength, tools: tools, additionalContext: nil)
  }
}
