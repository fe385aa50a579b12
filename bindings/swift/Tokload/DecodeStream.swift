import CTokload

/// Decodes a token at a time, in constant time, giving whole Unicode scalars only. A copy goes on
/// by itself, as a beam does.
public struct DecodeStream: Sendable {
  private var handle: Handle
  private let stopStrings: [String]

  /// The stop string that has ended the stream. It, and what follows it, is not given out.
  public private(set) var stoppedBy: String?

  /// Text that may be the start of one of `stopStrings` is held back.
  /// `DecodeOptions` describes the others.
  public init(
    _ tokenizer: Tokenizer, skipSpecialTokens: Bool = false, stopStrings: [String] = [],
    cleanUpSpaces: Bool = false, timestamps: Bool = false
  ) throws {
    self.stopStrings = stopStrings
    handle = try Handle(free: tokload_stream_free, keeping: tokenizer.handle) { made in
      Arena.with { arena in
        var options = tokload_stream_options()
        options.size = MemoryLayout.stride(ofValue: options)
        options.skip_special = flag(skipSpecialTokens)
        options.stop_strings = arena.array(arena.texts(stopStrings))
        options.stop_string_count = stopStrings.count
        options.clean_up_spaces = flag(cleanUpSpaces)
        options.timestamps = flag(timestamps)
        return tokenizer.handle.use { tokload_stream_new($0, &options, &made) }
      }
    }
  }

  /// Starts again after `prompt`, whose text is not given out.
  public mutating func prime(_ prompt: [Int]) throws {
    try unshared().use { stream in
      try withIds(prompt) { try check(tokload_stream_prime(stream, $0.data, $0.size)) }
    }
    stoppedBy = nil
  }

  /// The text that `id` completes, which may be empty.
  public mutating func push(_ id: Int) throws -> String {
    try step { tokload_stream_push($0, narrow(id), &$1) }
  }

  /// Ends the text, and gives whatever was held back.
  public mutating func flush() throws -> String { try step { tokload_stream_flush($0, &$1) } }

  private mutating func step(_ call: (OpaquePointer?, inout tokload_piece) -> tokload_status) throws
    -> String
  {
    try unshared().use { stream in
      var piece = tokload_piece()
      try check(call(stream, &piece))
      stoppedBy = piece.stopped_by < 0 ? nil : stopStrings[piece.stopped_by]
      return String(piece.text)
    }
  }

  private mutating func unshared() throws -> Handle {
    try Handle.unshare(&handle) { tokload_stream_copy($0, &$1) }
    return handle
  }
}
