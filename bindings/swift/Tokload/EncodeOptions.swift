import CTokload

public struct EncodeOptions: Sendable {
  /// Put BOS, EOS and the like around the text.
  public var addSpecialTokens: Bool
  /// Match special tokens in the text. Otherwise they are read as ordinary text.
  public var parseSpecialTokens: Bool
  /// The text carries on from an earlier one, and so gets no prefix space.
  public var continues: Bool
  /// Give only the first so many ids, and stop early. To keep the closing special tokens, truncate.
  public var maxTokens: Int?
  public var threads: Threads
  /// A chat template of your own, whose tokens plain segments must not match.
  public var markup: String

  // For models that translate or transcribe. What is left empty is as the model's config says.

  /// One of `Info.languages`, and one of `Info.tasks`.
  public var language, task: String
  /// The text is a translation, and not what is to be translated.
  public var isTarget: Bool
  /// Do not ask for a transcript without timestamps.
  public var timestamps: Bool

  public init(
    addSpecialTokens: Bool = true, parseSpecialTokens: Bool = true, continues: Bool = false,
    maxTokens: Int? = nil, threads: Threads = .count(1), markup: String = "",
    language: String = "", task: String = "", isTarget: Bool = false, timestamps: Bool = false
  ) {
    self.addSpecialTokens = addSpecialTokens
    self.parseSpecialTokens = parseSpecialTokens
    self.continues = continues
    self.maxTokens = maxTokens
    self.threads = threads
    self.markup = markup
    self.language = language
    self.task = task
    self.isTarget = isTarget
    self.timestamps = timestamps
  }

  func toC(_ arena: inout Arena) throws -> tokload_encode_options {
    var options = tokload_encode_options(
      addSpecial: addSpecialTokens, parseSpecial: parseSpecialTokens, continues: continues)
    options.max_tokens = try size(maxTokens, named: "maxTokens", atLeast: 1)
    options.markup = arena.text(markup)
    options.language = arena.text(language)
    options.task = arena.text(task)
    options.target = flag(isTarget)
    options.timestamps = flag(timestamps)
    try threads.fill(&options, &arena)
    return options
  }
}

extension tokload_encode_options {
  init(addSpecial: Bool, parseSpecial: Bool, continues: Bool) {
    self.init()
    size = MemoryLayout<Self>.stride
    no_add_special = flag(!addSpecial)
    no_parse_special = flag(!parseSpecial)
    self.continues = flag(continues)
  }
}

/// A part of a text. Unless it is trusted, it cannot become a special token or chat markup.
public struct TextSegment: Sendable, Equatable {
  public var text: String
  public var isTrusted: Bool

  public static func trusted(_ text: String) -> Self { Self(text: text, isTrusted: true) }
  public static func plain(_ text: String) -> Self { Self(text: text, isTrusted: false) }
}

extension [TextSegment] {
  func toC(_ arena: inout Arena) -> [tokload_segment] {
    zip(arena.texts(map(\.text)), self).map { tokload_segment(text: $0, trusted: $1.isTrusted) }
  }
}
