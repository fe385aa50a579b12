import Foundation
import Testing
import Tokload

// The values are those of each folder's case.json and files.
@Test func infoHasRolesAndLengths() throws {
  let bert = try load("cases/roles-unnamed").info
  let roles = bert.roles
  #expect([roles.pad, roles.unk, roles.cls, roles.sep, roles.mask] == [0, 1, 2, 3, 4])
  #expect(bert.prefixIds == [2] && bert.suffixIds == [3] && bert.pairSpecialCount == 3)
  #expect(bert.format == "tokenizer.json" && bert.model == "WordPiece" && roles.fimPrefix == nil)

  let options = LoadOptions(modelVocabularySize: 600)
  let stops = try Tokenizer(named: fixture("cases/stop-ids-list").path, options: options).info
  #expect(stops.stopIds == [517, 518] && stops.roles.bos == 516 && stops.addsBos && !stops.addsEos)
  #expect(stops.vocabularySize == 519 && stops.modelVocabularySize == 600)
  #expect(stops.addedTokens.contains { $0.id == 517 && $0.isSpecial && !$0.stripsLeft })
  #expect(stops.files.contains { $0.hasSuffix("generation_config.json") })

  let saved = try load("cases/saved-truncation-and-padding").info
  #expect(saved.truncation == Truncation(maxLength: 32) && saved.padding == Padding(id: 0))

  let named = try load("cases/chat-named-tokens").info
  #expect(named.namedTokens["image_token"] == 1)
  #expect(named.chatTemplates["default"]?.contains("image_token") == true)
}

@Test func tokensAreFoundByTheirBytes() throws {
  let tokenizer = try Tokenizer(contentsOf: exampleFolder)
  let table = try tokenizer.byteTable()
  #expect(table.count == tokenizer.vocabularySize)
  for row in try Recorded.read().example {
    #expect(row.bare.flatMap { table[$0] } == Array(row.text.utf8))
    #expect(row.bare.map { tokenizer.id(ofBytes: Array(table[$0])) } == row.bare)
    #expect(row.bare.map { tokenizer.token($0)?.spelling } == row.tokens)
  }
  let prefix = Array(" w".utf8)
  let found = try tokenizer.ids(startingWith: prefix)
  #expect(
    !found.isEmpty && found.sorted() == table.indices.filter { table[$0].starts(with: prefix) })
  #expect(tokenizer.bosTokenId.flatMap(tokenizer.token)?.kind == .control)
  #expect(tokenizer.token(-1) == nil && tokenizer.id(ofBytes: [0xFF, 0xFF]) == nil)
}
