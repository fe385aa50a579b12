import CTokload
import Foundation

/// A tokenizer of any format. Immutable, and safe to share between threads.
public final class Tokenizer: Sendable {
  let handle: Handle
  let lastTemplate = Cache<ChatTemplateArgument?, ChatTemplate>()
  private let convertedInfo = Cache<Bool, Info>()

  /// Loads a file of any supported format, or a folder that holds one.
  public init(contentsOf url: URL, options: LoadOptions = LoadOptions()) throws {
    handle = try Handle(free: tokload_free) { made in
      try Arena.with { try tokload_load($0.path(url), options.toC(&$0), &made) }
    }
  }

  /// Loads a model that is on this machine, by its Hugging Face id or its Ollama name. Nothing is
  /// downloaded.
  public init(named name: String, options: LoadOptions = LoadOptions()) throws {
    handle = try Handle(free: tokload_free) { made in
      try Arena.with { try tokload_load($0.cString(name), options.toC(&$0), &made) }
    }
  }

  /// Loads files in memory, by name, as if they were a folder.
  public init(files: [String: Data], options: LoadOptions = LoadOptions()) throws {
    // The bytes of an NSData do not move.
    let contents = files.sorted { $0.key < $1.key }.map { (name: $0, data: $1 as NSData) }
    defer { withExtendedLifetime(contents) {} }
    handle = try Handle(free: tokload_free, keeping: options.borrowBytes ? contents : nil) { made in
      try Arena.with { arena in
        let folder = try contents.map { name, data in
          try tokload_file(
            name: arena.cString(name), data: data.length == 0 ? nil : data.bytes, size: data.length)
        }
        return try tokload_load_memory(folder, folder.count, options.toC(&arena), &made)
      }
    }
  }

  /// What was loaded: roles, lengths, added tokens and templates, and where they came from.
  public var info: Info { convertedInfo.get(true) { facts(Info.init) } }

  /// The highest id + 1. Lower ids may be holes, which no token has.
  public var vocabularySize: Int { facts { $0.vocab_size } }
  /// The ids that end a generation, from all of the tokenizer's files.
  public var stopTokenIds: Set<Int> { info.stopIds }
  /// What loading inferred or passed over, and on what evidence.
  public var notes: [String] { info.notes }

  /// The version of tokload, such as "0.4.0".
  public static var libraryVersion: String { String(cString: tokload_version()) }

  /// Frees the scratch space that the calling thread keeps between calls, under 2 MiB. Later calls
  /// work as before.
  public static func releaseThreadMemory() { tokload_release_thread_memory() }

  /// Reads a part of `info` without converting the rest.
  @inline(__always)
  func facts<Value>(_ read: (tokload_info) -> Value) -> Value {
    handle.use { read(tokload_get_info($0).pointee) }
  }
}
