import Foundation
import Testing
import Tokload

final class MendTests {
  let folder = URL.temporaryDirectory.appending(path: "tokload 潮 \(UUID())/")

  init() throws {
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
  }
  deinit { try? FileManager.default.removeItem(at: folder) }

  @Test(arguments: [
    ("seed-gguf-gpt2-no-merges-alone", "merges-missing"),
    ("seed-unigram-generic-class", "class-hides-model"),
  ])
  func aFixMendsItsFinding(name: String, id: String) throws {
    let finding = try #require(Mend.check(fixture("cases/\(name)")).first)
    #expect(finding.id == id && finding.isProblem && !finding.needsPattern)
    let fix = try #require(finding.fix)
    let output = folder.appending(path: fix.target == .gguf ? "fixed.gguf" : "new")
    let written = try fix.write(to: output)
    #expect(written.files[0].lastPathComponent == (fix.converts ? "tokenizer.json" : "fixed.gguf"))
    #expect(try !Mend.check(output).contains { $0.isProblem })
    #expect(try Case.named(name).holds(for: Tokenizer(contentsOf: output)))
    #expect(throws: TokenizerError.self) { try fix.write(to: output) }
  }

  @Test func aRepairCanBeGivenUp() throws {
    // A vocabulary alone has nothing to copy, so this one gets some bytes after its metadata.
    let model = folder.appending(path: "model.gguf")
    let bytes =
      try Data(contentsOf: fixture("cases/seed-gguf-flat-scores/model.gguf")) + Data(count: 999)
    try bytes.write(to: model)
    var total: UInt64 = 0
    #expect(throws: TokenizerError.self) {
      try Mend.repair(model, to: self.folder.appending(path: "fixed.gguf")) {
        total = $1
        return false
      }
    }
    #expect(total == bytes.count)
    #expect(try FileManager.default.contentsOfDirectory(atPath: folder.path) == ["model.gguf"])
  }

  @Test func lossesNeedConsent() throws {
    let (source, output) = (fixture("cases/added-lstrip-rstrip"), folder.appending(path: "a.gguf"))
    #expect(throws: TokenizerError.self) { try Mend.convert(source, to: output, as: .gguf) }
    #expect(
      try !Mend.convert(source, to: output, as: .gguf, options: .init(allowLossy: true)).losses
        .isEmpty)
    #expect(throws: TokenizerError.self) { try Mend.check(self.folder.appending(path: "absent")) }
  }

  @Test func borrowedBytesLastAsLongAsAnythingUsesThem() throws {
    let output = folder.appending(path: "example.tokload")
    try Mend.convert(exampleFolder, to: output, as: .compiled)
    func borrow() throws -> Tokenizer {
      try Tokenizer(files: ["a": Data(contentsOf: output)], options: .init(borrowBytes: true))
    }
    var (stream, encoder) = try (DecodeStream(borrow()), IncrementalEncoder(borrow()))
    // These would take the place of bytes that had been freed.
    let size = try Data(contentsOf: output).count
    try withExtendedLifetime((0..<8).map { _ in Data(repeating: 0xFF, count: size) }) {
      let row = try Recorded.read().example[2]
      try encoder.update(row.text)
      #expect(encoder.ids == row.ids)
      #expect(try row.ids.map { try stream.push($0) }.joined() == row.decoded)
    }
  }
}
