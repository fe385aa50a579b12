import Foundation
import Tokload

let root = (0..<4).reduce(URL(fileURLWithPath: #filePath)) { url, _ in
  url.deletingLastPathComponent()
}
let exampleFolder = root.appending(path: "examples/tokenizer")
let publishedModels = ProcessInfo.processInfo.environment["TOKLOAD_TEST_DATA"].map {
  URL(fileURLWithPath: $0).appending(path: "models")
}

func fixture(_ path: String) -> URL { root.appending(path: "tests/fixtures/\(path)") }
func load(_ path: String) throws -> Tokenizer { try Tokenizer(contentsOf: fixture(path)) }

func read<Value: Decodable>(_ path: String) throws -> Value {
  try JSONDecoder().decode(Value.self, from: Data(contentsOf: fixture(path)))
}

/// A folder of tests/fixtures/cases, with the ids of its reference.
struct Case: Decodable {
  struct Row: Decodable {
    let text: String
    let addSpecial: Bool
    let ids: [Int]

    enum CodingKeys: String, CodingKey {
      case text, ids
      case addSpecial = "add_special"
    }
  }
  let encode: [Row]

  static func named(_ name: String) throws -> Case { try read("cases/\(name)/case.json") }

  func holds(for tokenizer: Tokenizer) throws -> Bool {
    try encode.allSatisfy {
      try tokenizer.encode($0.text, addSpecialTokens: $0.addSpecial) == $0.ids
    }
  }
}

/// What tools/record/bindings.py recorded from transformers.
struct Recorded: Decodable {
  struct Row: Decodable {
    let text, decoded, skipping: String
    let ids, bare: [Int]
    let tokens: [String]
  }
  struct Calling: Decodable {
    let template, text, output, values: String
    let ids, mask: [Int]
    let described: Described
  }
  /// A reply that a `response_template` reads. The fields are JSON.
  struct Described: Decodable {
    let config, output: String
    let content: [UInt8]
    let fields: [String: String]
  }
  struct Window: Decodable {
    let ids, typeIds, attentionMask, specialTokensMask: [Int]
    let offsets: [[Int]?]
    let wordIds, sequenceIds: [Int?]
    let overflowing: [Window]
  }
  let example, llmJp: [Row]
  let chat: [String: [Int]]
  let calling: Calling
  let windows: [String: [String: Window]]

  enum CodingKeys: String, CodingKey {
    case example, chat, calling, windows
    case llmJp = "llm-jp"
  }

  static func read() throws -> Recorded { try TokloadTests.read("bindings.json") }
}
