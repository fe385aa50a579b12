import CTokload

/// Threads that last from call to call, and sleep in between. Any number of calls may use a pool at
/// once. Its threads end with its last copy.
public struct ThreadPool: Sendable {
  let handle: Handle

  /// `threads` counts the calling thread, which takes part. Nil is one for each core.
  public init(threads: Int? = nil) throws {
    let count = try threads.map { try size($0, named: "threads", atLeast: 1) } ?? sizeMax
    handle = try Handle(free: tokload_pool_free) { tokload_pool_new(count, &$0) }
  }
}

/// What runs a batch or a large text. The call returns when all of the work is done.
public enum Threads: Sendable {
  /// Calls `task(0)` to `task(count - 1)`, on any threads, and returns when all have.
  public typealias Executor = @Sendable (_ count: Int, _ task: @Sendable (Int) -> Void) -> Void

  /// So many threads for this call, the caller's included.
  case count(Int)
  /// One thread for each core, for this call.
  case allCores
  case pool(ThreadPool)
  /// Threads of your own, such as those of `DispatchQueue.concurrentPerform`.
  case executor(Executor)

  func fill(_ options: inout tokload_encode_options, _ arena: inout Arena) throws {
    switch self {
    case .count(let count): options.threads = try size(count, named: "threads", atLeast: 1)
    case .allCores: options.threads = sizeMax
    case .pool(let pool):
      arena.keep(pool.handle)
      options.pool = pool.handle.pointer
    case .executor(let executor):
      options.executor_context = arena.context(executor)
      options.executor = { context, count, task, work in
        nonisolated(unsafe) let work = work  // The library makes it for threads to share.
        Context<Executor>.value(context)(count) { task?(work, $0) }
      }
    }
  }
}
