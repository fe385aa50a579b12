// From ids to text.
import CTokload

public struct DecodeOptions: Sendable, Equatable {
  public var skipSpecialTokens: Bool
  /// Tidy as transformers can: "do n't ." becomes "don't."
  public var cleanUpSpaces: Bool
  /// The ids carry on from earlier ones, so a leading space is kept.
  public var continues: Bool
  /// Write a transcript's timestamps, such as "<|1.20|>".
  public var timestamps: Bool

  public init(
    skipSpecialTokens: Bool = false, cleanUpSpaces: Bool = false, continues: Bool = false,
    timestamps: Bool = false
  ) {
    self.skipSpecialTokens = skipSpecialTokens
    self.cleanUpSpaces = cleanUpSpaces
    self.continues = continues
    self.timestamps = timestamps
  }

  func toC(rawBytes: Bool = false) -> tokload_decode_options {
    var options = tokload_decode_options()
    options.size = MemoryLayout.stride(ofValue: options)
    options.skip_special = flag(skipSpecialTokens)
    options.clean_up_spaces = flag(cleanUpSpaces)
    options.raw_bytes = flag(rawBytes)
    options.continues = flag(continues)
    options.timestamps = flag(timestamps)
    return options
  }
}

extension Tokenizer {
  public func decode(_ ids: [Int], skipSpecialTokens: Bool = false, cleanUpSpaces: Bool = false)
    throws -> String
  {
    let options = DecodeOptions(skipSpecialTokens: skipSpecialTokens, cleanUpSpaces: cleanUpSpaces)
    return try decode(ids, options: options)
  }

  public func decode(_ ids: [Int], options: DecodeOptions) throws -> String {
    try decode(ids, options.toC()) { String(decoded: $0) }
  }

  /// Leaves bytes that are not UTF-8 as they are, where `decode` gives U+FFFD.
  public func decodeBytes(_ ids: [Int], options: DecodeOptions = DecodeOptions()) throws -> [UInt8]
  {
    try decode(ids, options.toC(rawBytes: true)) { Array($0.bytes) }
  }

  public func decode(batch: [[Int]], options: DecodeOptions = DecodeOptions()) throws -> [String] {
    try Arena.with { arena in
      let ids: UnsafeMutablePointer<tokload_id> = arena.allocate(batch.reduce(0) { $0 + $1.count })
      var end = 0
      let idEnds = batch.map { sequence in
        narrow(sequence, into: ids + end)
        end += sequence.count
        return end
      }
      var options = options.toC()
      return try handle.use { tokenizer in
        try collectBatch(of: CChar.self, count: batch.count, guess: roomForText(ids: end)) {
          tokload_decode_batch(tokenizer, ids, idEnds, batch.count, &options, $0, $1, $2)
        } convert: {
          String(decoded: tokload_text(data: $0, size: $1))
        }
      }
    }
  }

  /// Works as `withFilledBuffer` does, but the ids and their text share one allocation: decoding is
  /// so quick that a second one shows.
  @inline(__always)
  private func decode<Value>(
    _ ids: [Int], _ options: tokload_decode_options, convert: (tokload_text) -> Value
  ) throws -> Value {
    var (options, size) = (options, roomForText(ids: ids.count))
    while true {
      let capacity = ids.count + size / MemoryLayout<tokload_id>.size + 1
      let value: Value? = try withUnsafeTemporaryAllocation(of: tokload_id.self, capacity: capacity)
      { block in
        let start = block.baseAddress!
        narrow(ids, into: start)
        let text = UnsafeMutableRawPointer(start + ids.count).assumingMemoryBound(to: CChar.self)
        let status = handle.use {
          tokload_decode($0, start, ids.count, &options, text, size, &size)
        }
        if status == TOKLOAD_SHORT_BUFFER { return nil }
        try check(status)
        return convert(tokload_text(data: text, size: size))
      }
      if let value { return value }
    }
  }
}

private func roomForText(ids: Int) -> Int { min(ids, 1 << 24) * 8 + 64 }
