// The members of swift-transformers' `Tokenizer` protocol, so that a port keeps its calls.
import CTokload
import Foundation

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
    decode(tokenIds: tokens, skipSpecialTokens: skipSpecialTokens, cleanUpSpaces: false)
  }
  /// With its third parameter, this is not the member that MLX asks for: see `MLXTokenizer`.
  public func decode(tokenIds: [Int], skipSpecialTokens: Bool = false, cleanUpSpaces: Bool = false)
    -> String
  {
    let options = DecodeOptions(skipSpecialTokens: skipSpecialTokens, cleanUpSpaces: cleanUpSpaces)
    if let text = try? decode(tokenIds, options: options) { return text }
    let known = tokenIds.filter((0..<vocabularySize).contains)
    return orTrap("decode(_:)") { try decode(known, options: options) }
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
    token.withText { find($0, with: tokload_find) }
  }
  public func convertIdToToken(_ id: Int) -> String? { withToken(id) { String($0.spelling) } }
  public func convertTokensToIds(_ tokens: [String]) -> [Int?] { tokens.map(convertTokenToId) }
  public func convertIdsToTokens(_ ids: [Int]) -> [String?] { ids.map(convertIdToToken) }

  public var bosTokenId: Int? { facts { present($0.roles.bos) } }
  public var eosTokenId: Int? { facts { present($0.roles.eos) } }
  public var unknownTokenId: Int? { facts { present($0.roles.unk) } }
  public var bosToken: String? { bosTokenId.flatMap(convertIdToToken) }
  public var eosToken: String? { eosTokenId.flatMap(convertIdToToken) }
  public var unknownToken: String? { unknownTokenId.flatMap(convertIdToToken) }
}

// MARK: Chat

extension Tokenizer {
  public var hasChatTemplate: Bool { facts { $0.chat_template_count != 0 } }

  /// With `truncation`, the oldest turns are dropped until the ids fit both `maxLength` and the
  /// model's length. Without it all the ids are returned, as in swift-transformers.
  public func applyChatTemplate(
    messages: [Message], chatTemplate: ChatTemplateArgument? = nil,
    addGenerationPrompt: Bool = true, truncation: Bool = false, maxLength: Int? = nil,
    tools: [ToolSpec]? = nil, additionalContext: [String: any Sendable]? = nil
  ) throws -> [Int] {
    let template = try lastTemplate.get(chatTemplate) { try ChatTemplate(self, chatTemplate) }
    let request = try ChatRequest(
      messages: messages, tools: tools, addGenerationPrompt: addGenerationPrompt,
      variables: additionalContext ?? [:])
    guard truncation, let limit = [maxLength, info.maxLength].compactMap(\.self).min() else {
      return try template.encode(request)
    }
    return try template.encode(request, maxTokens: limit)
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
