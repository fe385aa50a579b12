// From text to ids.
import CTokload

extension Tokenizer {
  /// `EncodeOptions` describes these three. A text of over 1 GiB is encoded in parts.
  public func encode(
    _ text: String, addSpecialTokens: Bool = true, parseSpecialTokens: Bool = true,
    continues: Bool = false
  ) throws -> [Int] {
    let options = tokload_encode_options(
      addSpecial: addSpecialTokens, parseSpecial: parseSpecialTokens, continues: continues)
    return try text.withText {
      try $0.size <= Self.longestText ? encode($0, options) : encodeInParts($0, options)
    }
  }

  public func encode(_ text: String, options: EncodeOptions) throws -> [Int] {
    try Arena.with { arena in try text.withText { try encode($0, options.toC(&arena)) } }
  }

  /// For text that may not be UTF-8. A byte-level model encodes it as it is; others see U+FFFD.
  public func encode(bytes: [UInt8], options: EncodeOptions = EncodeOptions()) throws -> [Int] {
    try Arena.with { arena in
      try bytes.withUnsafeBytes { try encode(tokload_text($0), options.toC(&arena)) }
    }
  }

  /// Reads the segments as one text.
  public func encode(segments: [TextSegment], options: EncodeOptions = EncodeOptions()) throws
    -> [Int]
  {
    try call(options) { tokenizer, options, arena in
      let segments = segments.toC(&arena)
      return try collectIds(forBytes: segments.reduce(0) { $0 + $1.text.size }) {
        tokload_encode_segments(tokenizer, segments, segments.count, options, $0, $1, &$2)
      }
    }
  }

  /// On short texts, faster than a call for each.
  public func encode(batch texts: [String], options: EncodeOptions = EncodeOptions()) throws
    -> [[Int]]
  {
    try call(options) { tokenizer, options, arena in
      let texts = arena.texts(texts)
      let room = roomForIds(bytes: texts.reduce(0) { $0 + $1.size }, texts: texts.count)
      return try collectBatch(of: tokload_id.self, count: texts.count, guess: room) {
        tokload_encode_batch(tokenizer, texts, texts.count, options, $0, $1, $2)
      } convert: {
        [Int](tokload_ids(data: $0, size: $1))
      }
    }
  }

  /// The number of ids that `encode` would give.
  public func countTokens(_ text: String, options: EncodeOptions = EncodeOptions()) throws -> Int {
    try call(options) { tokenizer, options, _ in
      var count = 0
      let status = text.withText {
        tokload_encode(tokenizer, $0.data, $0.size, options, nil, 0, &count)
      }
      if status != TOKLOAD_SHORT_BUFFER { try check(status) }
      return count
    }
  }

  /// The last place at which `text` can be cut, whatever follows it: the part before, and the rest
  /// with `continues`, encode to the ids of the whole. Its `startIndex` if there is none.
  public func lastSafeCut(in text: String) throws -> String.Index {
    var cursor = Cursor(text)
    return cursor.index(at: try text.withText(lastSafeCut))
  }

  /// Runs `body` with the handle, and with `options` as C takes them.
  @inline(__always)
  func call<Value>(
    _ options: EncodeOptions,
    _ body: (OpaquePointer?, UnsafePointer<tokload_encode_options>, inout Arena) throws -> Value
  ) throws -> Value {
    try Arena.with { arena in
      try withUnsafePointer(to: options.toC(&arena)) { options in
        try handle.use { try body($0, options, &arena) }
      }
    }
  }

  /// The most bytes that the C library takes in one call.
  private static let longestText = 1 << 30

  private func encode(_ text: tokload_text, _ options: tokload_encode_options) throws -> [Int] {
    var options = options
    return try handle.use { tokenizer in
      try collectIds(forBytes: text.size) {
        tokload_encode(tokenizer, text.data, text.size, &options, $0, $1, &$2)
      }
    }
  }

  private func lastSafeCut(_ text: tokload_text) throws -> Int {
    var cut = 0
    try handle.use { try check(tokload_last_safe_cut($0, text.data, text.size, &cut)) }
    return cut
  }

  /// Cuts the text only where that changes no id.
  func encodeInParts(
    _ text: tokload_text, _ options: tokload_encode_options, partSize: Int = longestText
  ) throws -> [Int] {
    let isFramed = options.no_add_special == 0
    var ids = isFramed ? info.prefixIds : []
    var (rest, options) = (text, options)
    options.no_add_special = flag(true)
    while rest.size > partSize {
      let cut = try lastSafeCut(tokload_text(data: rest.data, size: partSize))
      if cut == 0 { break }
      ids += try encode(tokload_text(data: rest.data, size: cut), options)
      rest = tokload_text(data: rest.data + cut, size: rest.size - cut)
      options.continues = flag(true)
    }
    ids += try encode(rest, options)
    if isFramed { ids += info.suffixIds }
    return ids
  }
}
