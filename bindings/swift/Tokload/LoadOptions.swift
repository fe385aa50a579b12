import CTokload

/// Facts that some sources leave out. What is given here comes before any inference.
public struct LoadOptions: Sendable, Equatable {
  /// The split pattern: a GGUF `pre` name such as "gpt-2", or a regular expression.
  public var pattern: String
  /// "none", "nfc", "nfd", "nfkc" or "nfkd".
  public var normalizer: String
  /// An id of -1 keeps the id that the text has, or takes the next.
  public var specialTokens: [String: Int]
  /// Map the files instead of reading them. Nothing may overwrite one while it is in use.
  public var mapFiles: Bool
  /// The rows of the model's embeddings. Nil leaves it to the files.
  public var modelVocabularySize: Int?
  /// Keep the `Data` of a compiled file, and use it in place. It must be aligned to 8 bytes.
  public var borrowBytes: Bool

  public init(
    pattern: String = "", normalizer: String = "", specialTokens: [String: Int] = [:],
    mapFiles: Bool = false, modelVocabularySize: Int? = nil, borrowBytes: Bool = false
  ) {
    self.pattern = pattern
    self.normalizer = normalizer
    self.specialTokens = specialTokens
    self.mapFiles = mapFiles
    self.modelVocabularySize = modelVocabularySize
    self.borrowBytes = borrowBytes
  }

  init(_ options: tokload_load_options) {
    let tokens = Array(options.special_tokens, count: options.special_token_count) {
      (String($0.content), Int($0.id))
    }
    self.init(
      pattern: String(cString: options.pattern), normalizer: String(cString: options.normalizer),
      specialTokens: Dictionary(tokens) { $1 }, mapFiles: options.map_files != 0,
      modelVocabularySize: options.model_vocab_size == 0 ? nil : options.model_vocab_size)
  }

  func toC(_ arena: inout Arena) throws -> UnsafePointer<tokload_load_options> {
    let sorted = specialTokens.sorted { ($0.value, $0.key) < ($1.value, $1.key) }
    let tokens = zip(arena.texts(sorted.map(\.key)), sorted).map {
      tokload_special_token(content: $0, id: narrow($1.value))
    }
    var options = tokload_load_options()
    options.size = MemoryLayout.stride(ofValue: options)
    options.pattern = try arena.cString(pattern)
    options.normalizer = try arena.cString(normalizer)
    options.special_tokens = arena.array(tokens)
    options.special_token_count = tokens.count
    options.map_files = flag(mapFiles)
    options.model_vocab_size = try size(modelVocabularySize, named: "modelVocabularySize")
    options.borrow_bytes = flag(borrowBytes)
    return arena.pointer(to: options)
  }
}
