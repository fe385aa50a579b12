// What swift-transformers requires of a tokenizer. This compiles only while tokload's has every
// member. tests/consumers/swift does the same for mlx-swift-lm.
import Tokload

protocol TransformersTokenizer: Sendable {
  func encode(text: String, addSpecialTokens: Bool) -> [Int]
  func convertTokenToId(_ token: String) -> Int?
  func convertIdToToken(_ id: Int) -> String?
  var bosToken: String? { get }
  var eosToken: String? { get }
  var unknownToken: String? { get }
  func applyChatTemplate(
    messages: [Message], tools: [ToolSpec]?, additionalContext: [String: any Sendable]?
  ) throws -> [Int]
  func tokenize(text: String) -> [String]
  func encode(text: String) -> [Int]
  func callAsFunction(_ text: String, addSpecialTokens: Bool) -> [Int]
  func decode(tokens: [Int]) -> String
  func decode(tokens: [Int], skipSpecialTokens: Bool) -> String
  func convertTokensToIds(_ tokens: [String]) -> [Int?]
  func convertIdsToTokens(_ ids: [Int]) -> [String?]
  var bosTokenId: Int? { get }
  var eosTokenId: Int? { get }
  var unknownTokenId: Int? { get }
  var hasChatTemplate: Bool { get }
  func applyChatTemplate(messages: [Message]) throws -> [Int]
  func applyChatTemplate(messages: [Message], tools: [ToolSpec]?) throws -> [Int]
  func applyChatTemplate(messages: [Message], chatTemplate: ChatTemplateArgument) throws -> [Int]
  func applyChatTemplate(messages: [Message], chatTemplate: String) throws -> [Int]
  func applyChatTemplate(
    messages: [Message], chatTemplate: ChatTemplateArgument?, addGenerationPrompt: Bool,
    truncation: Bool, maxLength: Int?, tools: [ToolSpec]?
  ) throws -> [Int]
  func applyChatTemplate(
    messages: [Message], chatTemplate: ChatTemplateArgument?, addGenerationPrompt: Bool,
    truncation: Bool, maxLength: Int?, tools: [ToolSpec]?,
    additionalContext: [String: any Sendable]?
  ) throws -> [Int]
}

extension Tokenizer: TransformersTokenizer {}
