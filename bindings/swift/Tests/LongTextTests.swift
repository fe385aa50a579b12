import CTokload
import Foundation
import Testing

@testable import Tokload

// As for a text of over a gibibyte, but with small parts.
@Test(arguments: ["llama3", "llama2", "bert", "roberta"], [true, false])
func aTextInPartsHasTheIdsOfTheWhole(pipeline: String, isFramed: Bool) throws {
  let tokenizer = try Tokenizer(
    contentsOf: root.appending(path: "tests/fixtures/pipelines/\(pipeline)"))
  let text = String(repeating: "High water is at six,  or so.\n満潮 ", count: 50)
  var options = tokload_encode_options()
  options.size = MemoryLayout<tokload_encode_options>.stride
  options.no_add_special = flag(!isFramed)
  let ids = try text.withText { try tokenizer.encodeInParts($0, options, partSize: 100) }
  #expect(try ids == tokenizer.encode(text, addSpecialTokens: isFramed))
}
