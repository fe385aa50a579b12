import CTokload

/// Encodes a text that grows or changes near its end, such as a conversation, and redoes only that
/// end. A copy goes on by itself.
public struct IncrementalEncoder: Sendable {
  private var handle: Handle

  /// What `Tokenizer.encode` gives for the last text.
  public private(set) var ids: [Int] = []

  /// `maxTokens` and `threads` do not apply.
  public init(_ tokenizer: Tokenizer, options: EncodeOptions = EncodeOptions()) throws {
    handle = try Handle(free: tokload_incremental_free, keeping: tokenizer.handle) { made in
      try tokenizer.call(options) { tokenizer, options, _ in
        tokload_incremental_new(tokenizer, options, &made)
      }
    }
  }

  /// Takes the whole new text, and returns how many leading ids are the same as before: the part of
  /// a KV cache that still holds. If it throws, nothing changes.
  @discardableResult
  public mutating func update(_ text: String) throws -> Int {
    try text.withText { text in
      try step { tokload_incremental_update_text($0, text.data, text.size, &$1, &$2) }
    }
  }

  @discardableResult
  public mutating func update(segments: [TextSegment]) throws -> Int {
    try Arena.with { arena in
      let segments = segments.toC(&arena)
      return try step { tokload_incremental_update($0, segments, segments.count, &$1, &$2) }
    }
  }

  /// Notes ids that the model sampled and took into its cache since the last update. The next
  /// update counts those too, as far as the new text encodes to them.
  public mutating func addSampled(_ sampled: [Int]) throws {
    try unshared().use { encoder in
      try withIds(sampled) { try check(tokload_incremental_add_sampled(encoder, $0.data, $0.size)) }
    }
  }

  private mutating func step(
    _ update: (OpaquePointer?, inout tokload_ids, inout Int) -> tokload_status
  ) throws -> Int {
    try unshared().use { encoder in
      var (all, kept) = (tokload_ids(), 0)
      try check(update(encoder, &all, &kept))
      ids.removeLast(max(ids.count - kept, 0))
      ids += [Int](tokload_ids(data: all.data?.advanced(by: ids.count), size: all.size - ids.count))
      return kept
    }
  }

  private mutating func unshared() throws -> Handle {
    try Handle.unshare(&handle) { tokload_incremental_copy($0, &$1) }
    return handle
  }
}
