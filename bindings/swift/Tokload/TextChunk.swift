import CTokload

/// A part of a document that a model can take.
public struct TextChunk: Sendable, Equatable {
  public let text: Substring
  /// What it has when it is encoded alone, framing included.
  public let tokenCount: Int

  /// Where it lies in the document.
  public var range: Range<String.Index> { text.startIndex..<text.endIndex }
}

extension Tokenizer {
  /// Chunks that cover `text`, in order, and end at paragraphs, sentences or words.
  /// - Parameters:
  ///   - maxTokens: The budget, framing included. Nil is the model's own length.
  ///   - overlap: The most tokens that a chunk repeats of the one before it.
  ///   - options: How each chunk will be encoded.
  public func chunk(
    _ text: String, maxTokens: Int? = nil, overlap: Int = 0,
    options: EncodeOptions = EncodeOptions()
  ) throws -> [TextChunk] {
    try call(options) { tokenizer, options, _ in
      var chunking = tokload_chunk_options()
      chunking.size = MemoryLayout.stride(ofValue: chunking)
      chunking.max_tokens = try size(maxTokens, named: "maxTokens", atLeast: 1)
      chunking.overlap = try size(overlap, named: "overlap")
      chunking.encode = options
      var cursor = Cursor(text)
      return try text.withText { bytes in
        try withFilledBuffer(of: tokload_chunk.self, guess: bytes.size / 64 + 16) {
          tokload_chunk_text(tokenizer, bytes.data, bytes.size, &chunking, $0, $1, &$2)
        } convert: { chunks in
          chunks.map {
            TextChunk(text: text[cursor.range($0.begin, $0.end)], tokenCount: $0.token_count)
          }
        }
      }
    }
  }
}
