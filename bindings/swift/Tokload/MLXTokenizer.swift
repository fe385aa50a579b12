/// A tokenizer with the members of mlx-swift-lm's protocol, so that an empty extension declares the
/// conformance. This package does not depend on MLX, and so has to be handed MLX's error.
public struct MLXTokenizer: Sendable {
  public let base: Tokenizer
  private let missingChatTemplate: any Error

  /// `missingChatTemplate` is `MLXLMCommon.TokenizerError.missingChatTemplate`. MLX catches that
  /// error, and no other, to prompt a base model with plain text.
  public init(_ base: Tokenizer, missingChatTemplate: any Error) {
    self.base = base
    self.missingChatTemplate = missingChatTemplate
  }

  public func encode(text: String, addSpecialTokens: Bool) -> [Int] {
    base.encode(text: text, addSpecialTokens: addSpecialTokens)
  }
  public func decode(tokenIds: [Int], skipSpecialTokens: Bool) -> String {
    base.decode(tokens: tokenIds, skipSpecialTokens: skipSpecialTokens)
  }
  public func convertTokenToId(_ token: String) -> Int? { base.convertTokenToId(token) }
  public func convertIdToToken(_ id: Int) -> String? { base.convertIdToToken(id) }

  public var bosToken: String? { base.bosToken }
  public var eosToken: String? { base.eosToken }
  public var unknownToken: String? { base.unknownToken }

  public func applyChatTemplate(
    messages: [Message], tools: [ToolSpec]?, additionalContext: [String: any Sendable]?
  ) throws -> [Int] {
    guard base.hasChatTemplate else { throw missingChatTemplate }
    return try base.applyChatTemplate(
      messages: messages, tools: tools, additionalContext: additionalContext)
  }
}

/// A program may declare that `Tokenizer` itself conforms to MLX's protocol. That compiles through
/// this member, which makes the compiler warn of it, as MLX could not run a base model then.
public protocol _DirectMLXConformance {
  func decode(tokens: [Int], skipSpecialTokens: Bool) -> String
}

extension _DirectMLXConformance {
  @available(*, deprecated, message: "conform MLXTokenizer instead, or base models will not run")
  public func decode(tokenIds: [Int], skipSpecialTokens: Bool) -> String {
    decode(tokens: tokenIds, skipSpecialTokens: skipSpecialTokens)
  }
}

extension Tokenizer: _DirectMLXConformance {}
