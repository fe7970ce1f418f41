package io.seawall.call;

import io.seawall.guard.Deadline;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The deadline of each task that an open request has handed off. It takes no lock, since the JDK
 * makes tasks to schedule virtual threads, and one of those could be holding it. An entry lapses
 * with its request or its task, and is dropped at the next change to its bucket.
 */
final class TaskDeadlines {
  static final int BUCKETS = 4096;

  /** A task beyond these goes without its deadline. */
  static final int MOST_IN_A_BUCKET = 32;

  private static final Entry[] NO_ENTRIES = {};

  private final AtomicReferenceArray<Entry @Nullable []> buckets =
      new AtomicReferenceArray<>(BUCKETS);

  private static final class Entry extends WeakReference<Object> {
    final Deadline deadline;

    Entry(Object task, Deadline deadline) {
      super(task);
      this.deadline = deadline;
    }
  }

  /** One object may be queued many times, and has an entry for each. */
  void add(Object task, Deadline deadline) {
    int bucket = bucketOf(task);
    Entry added = new Entry(task, deadline);
    while (!rebuild(bucket, buckets.get(bucket), null, added)) {
      // Another thread has changed the bucket.
    }
  }

  @Nullable Deadline get(Object task) {
    Entry found = find(buckets.get(bucketOf(task)), task);
    return found == null ? null : found.deadline;
  }

  /** Takes its oldest entry. */
  @Nullable Deadline remove(Object task) {
    int bucket = bucketOf(task);
    while (true) {
      Entry[] seen = buckets.get(bucket);
      Entry found = find(seen, task);
      if (found == null || rebuild(bucket, seen, found, null)) {
        return found == null ? null : found.deadline;
      }
    }
  }

  private static @Nullable Entry find(Entry @Nullable [] entries, Object task) {
    for (Entry entry : entries == null ? NO_ENTRIES : entries) {
      if (entry.get() == task && entry.deadline.isOpen()) {
        return entry;
      }
    }
    return null;
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean rebuild(
      int bucket, Entry @Nullable [] seen, @Nullable Entry removed, @Nullable Entry added) {
    Entry[] before = seen == null ? NO_ENTRIES : seen;
    Entry[] kept = new Entry[before.length + 1];
    int count = 0;
    for (Entry entry : before) {
      if (entry != removed && entry.deadline.isOpen() && entry.get() != null) {
        kept[count++] = entry;
      }
    }
    if (added != null && count < MOST_IN_A_BUCKET) {
      kept[count++] = added;
    }
    Entry[] next = count == kept.length ? kept : Arrays.copyOf(kept, count);
    return buckets.compareAndSet(bucket, seen, next);
  }

  private static int bucketOf(Object task) {
    return System.identityHashCode(task) & (BUCKETS - 1);
  }
}
