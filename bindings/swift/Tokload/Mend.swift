import CTokload
import Foundation

/// Checking, repairing and converting. An output appears whole or not at all, and never replaces a
/// file that was read.
public enum Mend {
  public enum Format: Int, Sendable {
    case json = 1
    /// A vocabulary with no tensors.
    case gguf
    case compiled
  }

  public struct ConvertOptions: Sendable, Equatable {
    /// How tokenizer.json lists merges. Old readers take only strings; only pairs can hold a space.
    public enum Merges: Int, Sendable {
      case stringsIfPossible, strings, pairs
    }

    public var load: LoadOptions
    /// Replace an output that exists.
    public var force: Bool
    /// Write even what the target cannot express, and list the losses.
    public var allowLossy: Bool
    public var merges: Merges
    /// For the config. If empty, the source's where that fits the model, or else the generic class.
    public var tokenizerClass: String

    public init(
      load: LoadOptions = LoadOptions(), force: Bool = false, allowLossy: Bool = false,
      merges: Merges = .stringsIfPossible, tokenizerClass: String = ""
    ) {
      self.load = load
      self.force = force
      self.allowLossy = allowLossy
      self.merges = merges
      self.tokenizerClass = tokenizerClass
    }
  }

  /// What a repair or a conversion did.
  public struct Written: Sendable, Equatable {
    public let files: [URL]
    /// What was mended.
    public let changes: [String]
    /// What the target cannot express, with `allowLossy`.
    public let losses: [String]
    public let notes: [String]
  }

  /// The call that mends a fault.
  public struct Fix: Sendable, Equatable {
    /// It is `convert`, and not `repair`.
    public let converts: Bool
    public let source: URL
    /// What it writes: a GGUF file, or a folder of JSON files.
    public let target: Format
    /// Of these, a repair takes only `load`.
    public var options: ConvertOptions

    /// For JSON, `output` is a folder, unless its name ends in ".json".
    @discardableResult
    public func write(to output: URL) throws -> Written {
      guard converts else {
        return try repair(source, to: output, load: options.load, force: options.force)
      }
      let isFolder = target == .json && output.pathExtension != "json"
      let output = isFolder ? output.appendingPathComponent("", isDirectory: true) : output
      return try convert(source, to: output, as: target, options: options)
    }

    fileprivate init(_ fix: tokload_fix) {
      let given = fix.options.pointee
      converts = fix.converts != 0
      source = URL(fileURLWithPath: String(cString: fix.source))
      target = Format(rawValue: fix.target) ?? .json
      options = ConvertOptions(
        load: LoadOptions(given.load.pointee), allowLossy: given.allow_lossy != 0,
        merges: .init(rawValue: given.merges) ?? .stringsIfPossible,
        tokenizerClass: String(cString: given.tokenizer_class))
    }
  }

  /// Something that is wrong with a source, or worth knowing.
  public struct Finding: Sendable, Equatable {
    /// A stable name, such as "merges-missing".
    public let id: String
    /// It would break a load, or change ids, in a common runtime. Otherwise it is a remark.
    public let isProblem: Bool
    public let file, what, consequence, remedy: String
    /// The remedy asks for `LoadOptions.pattern`, or for `repair`'s `from`. If both, either will do.
    public let needsPattern, needsFrom: Bool
    /// Nil if no call can mend it with what has been given.
    public let fix: Fix?

    fileprivate init(_ finding: tokload_finding) {
      id = String(cString: finding.id)
      isProblem = finding.is_problem != 0
      file = String(cString: finding.file)
      what = String(cString: finding.what)
      consequence = String(cString: finding.consequence)
      remedy = String(cString: finding.remedy)
      (needsPattern, needsFrom) = (finding.needs_pattern != 0, finding.needs_from != 0)
      fix = finding.fix.map { Fix($0.pointee) }
    }
  }

  /// The faults of a file, or of the files in a folder, problems first. A source that does not load
  /// is a finding: this throws only if it is absent, or an option is wrong.
  public static func check(_ source: URL, load: LoadOptions = LoadOptions()) throws -> [Finding] {
    var findings: UnsafePointer<tokload_findings>?
    defer { tokload_findings_free(findings) }
    try Arena.with { try Tokload.check(tokload_check($0.path(source), load.toC(&$0), &findings)) }
    return Array(findings!.pointee.data, count: findings!.pointee.size, Finding.init)
  }

  /// Writes a copy of a GGUF with its problems mended, or throws if the right value for one is not
  /// proven. Any other source becomes mended JSON files in the folder `output`.
  /// - Parameters:
  ///   - from: The tokenizer that a GGUF was made from. By default, the one beside it.
  ///   - progress: Is called as tensors are copied. Returning false gives up, and leaves no file.
  @discardableResult
  public static func repair(
    _ source: URL, to output: URL, from: URL? = nil, load: LoadOptions = LoadOptions(),
    force: Bool = false, progress: ((_ doneBytes: UInt64, _ totalBytes: UInt64) -> Bool)? = nil
  ) throws -> Written {
    try write { arena, written in
      var options = tokload_repair_options()
      options.size = MemoryLayout.stride(ofValue: options)
      options.load = try load.toC(&arena)
      options.force = flag(force)
      if let from { options.from = try arena.path(from) }
      if let progress {
        options.progress_context = arena.context(progress)
        options.progress = { Context<(UInt64, UInt64) -> Bool>.value($0)($1, $2) }
      }
      return try tokload_repair(arena.path(source), arena.path(output), &options, &written)
    }
  }

  /// Writes `source` in another format, once it is shown that `output` will load as it does. For
  /// JSON, `output` may be a folder.
  @discardableResult
  public static func convert(
    _ source: URL, to output: URL, as format: Format, options: ConvertOptions = ConvertOptions()
  ) throws -> Written {
    try write { arena, written in
      var given = tokload_convert_options()
      given.size = MemoryLayout.stride(ofValue: given)
      given.load = try options.load.toC(&arena)
      given.force = flag(options.force)
      given.allow_lossy = flag(options.allowLossy)
      given.merges = options.merges.rawValue
      given.tokenizer_class = try arena.cString(options.tokenizerClass)
      return try tokload_convert(
        arena.path(source), format.rawValue, arena.path(output), &given, &written)
    }
  }

  private static func write(
    _ call: (inout Arena, inout UnsafePointer<tokload_written>?) throws -> tokload_status
  ) throws -> Written {
    var written: UnsafePointer<tokload_written>?
    defer { tokload_written_free(written) }
    try Arena.with { try Tokload.check(call(&$0, &written)) }
    let lists = written!.pointee
    return Written(
      files: [String](lists.files).map { URL(fileURLWithPath: $0) },
      changes: [String](lists.changes), losses: [String](lists.losses), notes: [String](lists.notes)
    )
  }
}
