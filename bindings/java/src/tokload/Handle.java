package tokload;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Owns a C++ object. Each native call stands between {@link #acquire} and {@link #release}, and the
 * object is freed when the handle is closed and no call is under way.
 *
 * <p>The number is the count of those calls, with the sign bit set once it is closed. Because
 * release writes to the handle itself, the garbage collector cannot take it during a call.
 *
 * <p>A handle that was collected without being closed is freed when another is made or closed.
 * That needs no thread, and no Cleaner, which Android has only from API level 33.
 */
@SuppressWarnings("serial")
final class Handle extends AtomicInteger {
  private static final int CLOSED = Integer.MIN_VALUE;
  private static final ReferenceQueue<Handle> FORGOTTEN = new ReferenceQueue<>();
  private static final Set<Allocation> LIVE = Collections.synchronizedSet(new HashSet<>());

  private final Allocation allocation;

  Handle(long address) {
    allocation = new Allocation(this, address);
    LIVE.add(allocation);
    freeForgotten();
  }

  /** Returns the address, which stays valid until release. */
  long acquire() {
    int calls;
    do {
      calls = get();
      if (calls < 0) {
        throw new IllegalStateException("it has been closed");
      }
    } while (!compareAndSet(calls, calls + 1));
    return allocation.address;
  }

  void release() {
    if (decrementAndGet() == CLOSED) {
      allocation.free();
    }
  }

  void close() {
    int calls;
    do {
      calls = get();
    } while (!compareAndSet(calls, calls | CLOSED));
    if (calls == 0) {
      allocation.free();
    }
    freeForgotten();
  }

  /** Returns how many C++ objects have not been freed. */
  static int liveCount() {
    return LIVE.size();
  }

  private static void freeForgotten() {
    for (Reference<?> next = FORGOTTEN.poll(); next != null; next = FORGOTTEN.poll()) {
      ((Allocation) next).free();
    }
  }

  /** What outlives a handle, so that its object can still be freed. */
  private static final class Allocation extends PhantomReference<Handle> {
    final long address;

    Allocation(Handle handle, long address) {
      super(handle, FORGOTTEN);
      this.address = address;
    }

    void free() {
      if (LIVE.remove(this)) {
        Native.free(address);
      }
    }
  }
}
