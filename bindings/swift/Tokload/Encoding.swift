import CTokload

/// The tokens of a text or a pair, with where each came from.
public struct Encoding: Sendable, Equatable {
  public struct Token: Sendable, Equatable {
    public var id: Int { Int(narrowId) }
    /// In the text that `sequenceId` names or, if words were given, in the word that `wordId` names.
    /// Nil for framing and padding. The tokens that share a character each have all of it.
    public var range: Range<String.Index>? { sequence < 0 ? nil : source }
    /// Nil for framing and padding.
    public var wordId: Int? { present(word) }
    /// 0 or 1, for the text of a pair. Nil for framing and padding.
    public var sequenceId: Int? { present(sequence) }
    public var typeId: Int { Int(type) }

    // Stored as C has them: the smaller a token is, the sooner an encoding is made.
    fileprivate let source: Range<String.Index>
    fileprivate let narrowId, word: Int32
    fileprivate let type: UInt32
    fileprivate let sequence: Int8

    /// Framing or padding: transformers' `special_tokens_mask`.
    public let isSpecial: Bool
    /// The opposite of its `attention_mask`.
    public let isPadding: Bool
  }

  public let ids: [Int]
  /// One for each id.
  public let tokens: [Token]
  /// With `keepOverflow`, the windows that truncation cut off.
  public fileprivate(set) var overflowing: [Encoding] = []

  fileprivate init(_ window: tokload_encoding, input: Int, of batch: TextBatch) {
    ids = [Int](tokload_ids(data: window.ids, size: window.length))
    tokens =
      switch batch {
      case .texts(let texts): window.tokens(of: (texts[input], ""))
      case .pairs(let pairs): window.tokens(of: pairs[input])
      case .words(let words): window.tokens(ofWords: (words[input], []))
      case .wordPairs(let pairs): window.tokens(ofWords: pairs[input])
      }
  }
}

extension tokload_encoding {
  fileprivate func tokens(of texts: (String, String)) -> [Encoding.Token] {
    var (first, second) = (Cursor(texts.0), Cursor(texts.1))
    return tokens { isSecond, _, begin, end in
      isSecond ? second.range(begin, end) : first.range(begin, end)
    }
  }

  fileprivate func tokens(ofWords words: ([String], [String])) -> [Encoding.Token] {
    tokens { isSecond, word, begin, end in
      var cursor = Cursor(isSecond ? words.1[word] : words.0[word])
      return cursor.range(begin, end)
    }
  }

  @inline(__always)
  private func tokens(
    range: (_ isSecond: Bool, _ word: Int, _ begin: Int, _ end: Int) -> Range<String.Index>
  ) -> [Encoding.Token] {
    guard let ids, let offsets, let words = word_ids, let sequences = sequence_ids,
      let types = type_ids, let attended = attention_mask, let special = special_tokens_mask
    else { return [] }
    let nowhere = "".startIndex..<"".endIndex
    return Array(count: length) { at in
      let (sequence, word, offset) = (sequences[at], words[at], offsets[at])
      return Encoding.Token(
        source: sequence < 0
          ? nowhere : range(sequence == 1, Int(word), Int(offset.begin), Int(offset.end)),
        narrowId: ids[at], word: word, type: types[at], sequence: sequence,
        isSpecial: special[at] != 0, isPadding: attended[at] == 0)
    }
  }
}

extension Tokenizer {
  /// Ids with ranges and masks, truncated and padded as asked.
  public func encodeFull(
    _ text: String, pair: String? = nil, truncation: Truncation? = nil, padding: Padding? = nil,
    keepOverflow: Bool = false, options: EncodeOptions = EncodeOptions()
  ) throws -> Encoding {
    try encodeFull(
      batch: pair.map { .pairs([(text, $0)]) } ?? .texts([text]), truncation: truncation,
      padding: padding, keepOverflow: keepOverflow, options: options)[0]
  }

  public func encodeFull(
    batch: TextBatch, truncation: Truncation? = nil, padding: Padding? = nil,
    keepOverflow: Bool = false, options: EncodeOptions = EncodeOptions()
  ) throws -> [Encoding] {
    var encodings: OpaquePointer?
    defer { tokload_encodings_free(encodings) }
    try call(options) { tokenizer, options, arena in
      var full = tokload_full_options()
      full.size = MemoryLayout.stride(ofValue: full)
      full.encode = options
      full.keep_overflow = flag(keepOverflow)
      if let truncation { full.truncation = try arena.pointer(to: truncation.toC()) }
      if let padding { full.padding = try arena.pointer(to: padding.toC()) }
      switch batch.toC(&arena) {
      case .texts(let inputs):
        try check(tokload_encode_full(tokenizer, inputs, inputs.count, &full, &encodings))
      case .words(let inputs):
        try check(tokload_encode_full_words(tokenizer, inputs, inputs.count, &full, &encodings))
      }
    }
    return try (0..<batch.count).map { input in
      var window = tokload_encoding()
      try check(tokload_encodings_get(encodings, input, 0, &window))
      var encoding = Encoding(window, input: input, of: batch)
      for at in 1..<window.window_count {
        try check(tokload_encodings_get(encodings, input, at, &window))
        encoding.overflowing.append(Encoding(window, input: input, of: batch))
      }
      return encoding
    }
  }
}
