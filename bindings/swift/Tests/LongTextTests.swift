import CTokload
import Foundation
import Testing

@testable import Tokload

// As for a text of over a gibibyte, but with small parts.
@Test(arguments: ["llama3", "llama2", "bert", "roberta"], [true, false])
func aTextInPartsHasTheIdsOfTheWhole(pipeline: String, isFramed: Bool) throws {
  let tokenizer = try load("pipelines/\(pipeline)")
  let text = String(repeating: "High water is at six,  or so.\n満潮 ", count: 50)
  let options = tokload_encode_options(addSpecial: isFramed, parseSpecial: true, continues: false)
  let ids = try text.withText { try tokenizer.encodeInParts($0, options, partSize: 100) }
  #expect(try ids == tokenizer.encode(text, addSpecialTokens: isFramed))
}
