// Stands in for mlx-swift-lm's module: the names that it asks of a tokenizer, and what it does with
// a base model.
import Foundation

public typealias Message = [String: any Sendable]

public protocol Tokenizer: Sendable {
  var bosToken: String? { get }
  var eosToken: String? { get }
  var unknownToken: String? { get }
  func encode(text: String, addSpecialTokens: Bool) -> [Int]
  func decode(tokenIds: [Int], skipSpecialTokens: Bool) -> String
  func convertTokenToId(_ token: String) -> Int?
  func convertIdToToken(_ id: Int) -> String?
  func applyChatTemplate(messages: [Message], tools: [Message]?, additionalContext: Message?) throws
    -> [Int]
}

public protocol TokenizerLoader: Sendable {
  func load(from directory: URL) async throws -> any Tokenizer
}

public enum TokenizerError: Error {
  case missingChatTemplate
}

/// The prompt for a user's text, decoded.
public func prompt(for text: String, with tokenizer: any Tokenizer) throws -> String {
  let ids: [Int]
  do {
    ids = try tokenizer.applyChatTemplate(
      messages: [["role": "user", "content": text]], tools: nil, additionalContext: nil)
  } catch TokenizerError.missingChatTemplate {
    ids = tokenizer.encode(text: text, addSpecialTokens: false)
  }
  return tokenizer.decode(tokenIds: ids, skipSpecialTokens: false)
}
