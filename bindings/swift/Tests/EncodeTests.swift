import Dispatch
import Foundation
import Testing
import Tokload

struct EncodeTests {
  let tokenizer: Tokenizer
  let rows: [Recorded.Row]

  init() throws {
    tokenizer = try Tokenizer(contentsOf: exampleFolder)
    rows = try Recorded.read().example
  }

  @Test func batchesMatchTheReferenceOnAnyThreads() throws {
    let many = Array(repeatElement(rows, count: 2000).joined())
    let ran = DispatchSemaphore(value: 0)
    let dispatch = Threads.executor { count, task in
      ran.signal()
      DispatchQueue.concurrentPerform(iterations: count, execute: task)
    }
    for threads in try [.count(1), .count(3), .allCores, .pool(ThreadPool(threads: 2)), dispatch] {
      let ids = try tokenizer.encode(batch: many.map(\.text), options: .init(threads: threads))
      #expect(ids.elementsEqual(many.map(\.ids)))
    }
    #expect(ran.wait(timeout: .now()) == .success)
    #expect(try tokenizer.decode(batch: rows.map(\.ids)) == rows.map(\.decoded))
    #expect(try tokenizer.encode(batch: []).isEmpty && tokenizer.decode(batch: []).isEmpty)

    let start = try #require(tokenizer.convertTokenToId("<|im_start|>"))
    let long = try tokenizer.decode(batch: [Array(repeating: start, count: 99), []])
    #expect(long == [String(repeating: "<|im_start|>", count: 99), ""])
    #expect(try tokenizer.decode(Array(repeating: start, count: 99)) == long[0])
  }

  @Test func optionsReachTheLibrary() throws {
    for row in rows {
      #expect(try tokenizer.encode(row.text, options: .init(addSpecialTokens: false)) == row.bare)
      #expect(
        try tokenizer.encode(row.text, options: .init(maxTokens: 3))[...] == row.ids.prefix(3))
      #expect(try tokenizer.countTokens(row.text) == row.ids.count)
      #expect(
        try tokenizer.decode(row.ids, options: .init(skipSpecialTokens: true)) == row.skipping)
    }
    let cutShort = Array("a潮".utf8.dropLast())
    let ids = try tokenizer.encode(bytes: cutShort, options: .init(addSpecialTokens: false))
    #expect(try tokenizer.decodeBytes(ids) == cutShort && tokenizer.decode(ids) == "a\u{FFFD}")

    let translator = try load("cases/source-language")
    let french = try Case.named("source-language").encode[0]
    #expect(translator.info.languages["deu_Latn"] == 130)
    #expect(
      try translator.encode(french.text, options: .init(language: "deu_Latn"))
        == [130] + french.ids.dropFirst())
  }

  @Test func countsThatMakeNoSenseThrow() {
    let calls: [() throws -> Any] = [
      { try tokenizer.encode("a", options: .init(maxTokens: 0)) },
      { try tokenizer.encode(batch: ["a"], options: .init(threads: .count(-2))) },
      { try ThreadPool(threads: 0) },
      { try tokenizer.encodeFull("a", truncation: Truncation(maxLength: -1)) },
      { try tokenizer.encodeFull("a", padding: Padding(length: -1)) },
      { try tokenizer.encodeTensors(.texts(["a"]), options: .init(maxLength: -1)) },
      { try tokenizer.encodeTensors(.texts(["a"]), as: Int16.self) },
      {
        try tokenizer.encodeTensors(
          .texts(["a"]), options: .init(maxLength: 1 << 62, padToMaxLength: true))
      },
      { try tokenizer.chunk("a", maxTokens: 8, overlap: -1) },
    ]
    for call in calls { #expect(throws: TokenizerError.self) { try call() } }
  }

  @Test(arguments: [-1, -100, 1 << 40]) func aPadIdIsNeverReplacedByAnother(id: Int) {
    let calls: [() throws -> Any] = [
      { try tokenizer.encodeFull("a", padding: Padding(length: 4, id: id)) },
      { try tokenizer.encodeTensors(.texts(["a", "a b c"]), options: .init(padId: id)) },
    ]
    for call in calls {
      let error = #expect(throws: TokenizerError.self) { try call() }
      #expect(error?.description.contains("\(id)") == true)
    }
  }

  @Test func onlyATrustedSegmentHoldsSpecialTokens() throws {
    let splitting = try load("cases/config-split-special")
    let asText = try Case.named("config-split-special").encode[2]
    #expect(
      try splitting.encode(segments: [.plain("the keeper<|e"), .plain("nd|>reads")]) == asText.ids)
    #expect(try splitting.encode(segments: [.trusted("<|end|>")]) == [0])
    var encoder = try IncrementalEncoder(splitting)
    try encoder.update(asText.text)
    #expect(encoder.ids == asText.ids)
  }

  @Test func anIncrementalEncoderIsAValue() throws {
    var encoder = try IncrementalEncoder(tokenizer)
    for row in rows + rows.reversed() {
      let same = zip(encoder.ids, row.ids).prefix { $0 == $1 }.count
      #expect(try encoder.update(row.text) == same)
      #expect(encoder.ids == row.ids)
    }
    try encoder.update("Hello,")
    var fork = encoder
    try fork.addSampled(Array(rows[0].ids[encoder.ids.count...]))
    #expect(try fork.update(segments: [.plain(rows[0].text)]) == rows[0].ids.count)
    #expect(fork.ids == rows[0].ids)
    #expect(try encoder.update(rows[0].text) < rows[0].ids.count)
  }

  @Test func aSafeCutChangesNoId() throws {
    let text = String(repeating: "満潮 is at six, or so. ", count: 9)
    let cut = try tokenizer.lastSafeCut(in: text)
    #expect(cut > text.startIndex)
    #expect(
      try tokenizer.encode(String(text[..<cut]))
        + tokenizer.encode(String(text[cut...]), addSpecialTokens: false, continues: true)
        == tokenizer.encode(text))
  }

  @Test func chunksEndAtParagraphs() throws {
    let paragraph = rows[2].text + "\n\n"
    let text = String(repeating: paragraph, count: 40)
    let budget = try tokenizer.countTokens(paragraph) + 2
    let chunks = try tokenizer.chunk(text, maxTokens: budget)
    #expect(chunks.map { String(text[$0.range]) } == Array(repeating: paragraph, count: 40))
    #expect(chunks.allSatisfy { $0.text == paragraph && $0.tokenCount == budget - 2 })
    let letters = try tokenizer.chunk(text, maxTokens: 12, overlap: 4)
    #expect(zip(letters, letters.dropFirst()).contains { $0.range.overlaps($1.range) })
    #expect(try tokenizer.chunk("", maxTokens: 8).isEmpty)
  }
}
