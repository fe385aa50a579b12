import CTokload

extension Tokenizer {
  public struct Token: Sendable, Equatable {
    /// The raw values are those that SentencePiece and GGUF store.
    public enum Kind: Int, Sendable {
      case normal = 1
      case unknown, control, userDefined, unused, byte
    }

    /// As the vocabulary writes it, such as "##ing" or "<0x0A>".
    public let spelling: String
    /// What it adds in the middle of a text, which may be part of a character.
    public let bytes: [UInt8]
    public let score: Double
    public let kind: Kind
  }

  /// The bytes of every id, as a grammar or a constrained sampler needs them.
  public struct ByteTable: Sendable, RandomAccessCollection {
    public let bytes: [UInt8]
    /// Id i has the bytes from `offsets[i]` up to `offsets[i + 1]`.
    public let offsets: [UInt32]

    public var startIndex: Int { 0 }
    public var endIndex: Int { offsets.count - 1 }
    public subscript(id: Int) -> ArraySlice<UInt8> {
      bytes[Int(offsets[id])..<Int(offsets[id + 1])]
    }
  }

  /// Nil if no token has this id.
  public func token(_ id: Int) -> Token? {
    withToken(id) {
      Token(
        spelling: String($0.spelling), bytes: Array($0.bytes.bytes), score: $0.score,
        kind: Token.Kind(rawValue: Int($0.kind.rawValue)) ?? .normal)
    }
  }

  /// What a token adds in the middle of a text, which may be part of a character.
  public func bytes(of id: Int) -> [UInt8]? { withToken(id) { Array($0.bytes.bytes) } }

  /// The id with these bytes. An ordinary token comes before a byte or a special one.
  public func id(ofBytes bytes: [UInt8]) -> Int? {
    bytes.withUnsafeBytes { find(tokload_text($0), with: tokload_find_bytes) }
  }

  /// The tokens, special ones aside, whose bytes start with `prefix`, in the order of their bytes.
  public func ids(startingWith prefix: [UInt8]) throws -> [Int] {
    try handle.use { tokenizer in
      var ids = tokload_ids()
      try prefix.withUnsafeBytes {
        let prefix = tokload_text($0)
        try check(tokload_tokens_starting_with(tokenizer, prefix.data, prefix.size, &ids))
      }
      return [Int](ids)
    }
  }

  /// Makes a copy of the table, so keep the result.
  public func byteTable() throws -> ByteTable {
    try handle.use { tokenizer in
      var table = tokload_byte_table()
      try check(tokload_get_byte_table(tokenizer, &table))
      let offsets = Array(UnsafeBufferPointer(start: table.offsets, count: table.count + 1))
      let bytes = UnsafeRawBufferPointer(start: table.bytes, count: Int(offsets[table.count]))
      return ByteTable(bytes: Array(bytes), offsets: offsets)
    }
  }

  func withToken<Value>(_ id: Int, _ read: (tokload_token) -> Value) -> Value? {
    handle.use { tokenizer in
      var token = tokload_token()
      let status = tokload_get_token(tokenizer, narrow(id), &token)
      return status == TOKLOAD_OK && token.kind != TOKLOAD_KIND_HOLE ? read(token) : nil
    }
  }

  func find(
    _ key: tokload_text,
    with call: (OpaquePointer?, UnsafePointer<CChar>?, Int, UnsafeMutablePointer<tokload_id>?) ->
      tokload_status
  ) -> Int? {
    var id = tokload_id(TOKLOAD_NO_TOKEN)
    _ = handle.use { call($0, key.data, key.size, &id) }
    return present(id)
  }
}
