import Foundation
import Testing
import Tokload

private let place = "Jos\u{E9} \u{1F468}\u{200D}\u{1F467} in Zu\u{308}rich"
private let words = ["Jos\u{E9}", " the sea ", "\u{1F600}"]

/// `source` gives the text that a token's range is in, from its sequence and its word.
private func compare(
  _ encoding: Encoding, with window: Recorded.Window, source: (Int, Int) -> String
) {
  let tokens = encoding.tokens
  #expect(encoding.ids == window.ids && tokens.map(\.id) == window.ids)
  #expect(tokens.map(\.wordId) == window.wordIds && tokens.map(\.typeId) == window.typeIds)
  #expect(tokens.map(\.sequenceId) == window.sequenceIds)
  #expect(tokens.map { $0.isPadding ? 0 : 1 } == window.attentionMask)
  #expect(tokens.map { $0.isSpecial ? 1 : 0 } == window.specialTokensMask)
  let offsets = tokens.map { token in
    token.range.map { range in
      let scalars = source(token.sequenceId!, token.wordId!).unicodeScalars
      return [range.lowerBound, range.upperBound].map { scalars[..<$0].count }
    }
  }
  #expect(offsets == window.offsets)
  #expect(encoding.overflowing.count == window.overflowing.count)
  for (rest, window) in zip(encoding.overflowing, window.overflowing) {
    compare(rest, with: window, source: source)
  }
}

@Test(arguments: ["bert", "roberta"]) func encodingsMatchTheReference(pipeline: String) throws {
  let tokenizer = try load("pipelines/\(pipeline)")
  let recorded = try #require(Recorded.read().windows[pipeline])
  try compare(tokenizer.encodeFull(place), with: #require(recorded["text"])) { _, _ in place }

  let lists = [words, words.reversed()]
  let split = try tokenizer.encodeFull(batch: .wordPairs([(lists[0], lists[1])]))
  try compare(split[0], with: #require(recorded["words"])) { lists[$0][$1] }

  let texts = ["the sea", "the water is in the world of \(place)"]
  let pair = try tokenizer.encodeFull(
    texts[0], pair: texts[1],
    truncation: Truncation(maxLength: 16, stride: 2, strategy: .onlySecond),
    padding: Padding(multipleOf: 6, side: .left, id: 1, typeId: 3), keepOverflow: true)
  #expect(!pair.overflowing.isEmpty)
  try compare(pair, with: #require(recorded["pair"])) { sequence, _ in texts[sequence] }
}

/// A row of tensors.json, which tools/record/tensors.py made.
private struct Call {
  let row: [String: Any]

  var batch: TextBatch {
    if let inputs = row["inputs"] as? [[String]] {
      return inputs[0].count == 1
        ? .texts(inputs.map { $0[0] }) : .pairs(inputs.map { ($0[0], $0[1]) })
    }
    let inputs = row["inputs"] as? [[[String]]] ?? []
    return inputs[0].count == 1
      ? .words(inputs.map { $0[0] }) : .wordPairs(inputs.map { ($0[0], $0[1]) })
  }

  var options: TensorOptions {
    let given = row["options"] as? [String: Any] ?? [:]
    func has(_ name: String, _ value: String) -> Bool { given[name] as? String == value }
    return TensorOptions(
      maxLength: given["max_length"] as? Int ?? 12,
      truncation: has("truncation", "only_second") ? .onlySecond : .longestFirst,
      padToMaxLength: has("padding", "max_length"),
      padToMultipleOf: given["pad_to_multiple_of"] as? Int,
      truncationSide: has("truncation_side", "left") ? .left : nil,
      paddingSide: has("padding_side", "left") ? .left : .right,
      outputs: [.attentionMask, .typeIds, .wordIds, .offsets], offsetUnit: .unicodeScalars,
      encode: EncodeOptions(addSpecialTokens: given["add_special_tokens"] as? Bool ?? true))
  }

  subscript(name: String) -> [Int]? { row[name] as? [Int] }
}

@Test func tensorsMatchTheReference() throws {
  let json = try JSONSerialization.jsonObject(with: Data(contentsOf: fixture("tensors.json")))
  for call in try #require(json as? [[String: Any]]).map(Call.init) {
    let tokenizer = try load("pipelines/\(#require(call.row["pipeline"] as? String))")
    var options = call.options
    options.padId = tokenizer.convertTokenToId("</s>") ?? tokenizer.info.roles.unk
    let wide = try tokenizer.encodeTensors(call.batch, as: Int.self, options: options)
    #expect(wide.ids == call["input_ids"] && wide.attentionMask == call["attention_mask"])
    #expect(wide.typeIds == call["token_type_ids"] && wide.wordIds == call["word_ids"])
    #expect(wide.offsetBegins == call["offset_begins"] && wide.offsetEnds == call["offset_ends"])
    #expect(wide.rows == (call.row["inputs"] as? [Any])?.count)

    options.outputs = []
    let narrow = try tokenizer.encodeTensors(call.batch, options: options)
    #expect(narrow.ids.map(Int.init) == wide.ids && narrow.shape == wide.shape)
    #expect(narrow.attentionMask.isEmpty && narrow.offsetEnds.isEmpty)
  }
  let example = try Tokenizer(contentsOf: exampleFolder)
  let whole = try example.encodeTensors(
    .texts(["Hello, world!"]), as: Int.self, options: .init(maxLength: .max))
  #expect(try whole.ids == Recorded.read().example[0].ids)
  #expect(try example.encodeTensors(.texts([])).ids.isEmpty)
}
