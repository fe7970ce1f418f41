package io.seawall.client;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Notes on an application's objects, which get no field of ours. It calls none of their methods. A
 * value must not refer strongly to its key, or neither is ever collected.
 */
public final class WeakIdentityMap<K, V> {
  private final ConcurrentMap<Key, V> entries = new ConcurrentHashMap<>();
  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

  public @Nullable V get(K key) {
    return entries.get(new Lookup(key));
  }

  /** Returns the weak reference by which it holds the key. */
  public Reference<Object> put(K key, V value) {
    for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
      entries.remove((Key) gone);
    }
    Stored stored = new Stored(key, collected);
    entries.put(stored, value);
    return stored;
  }

  /** The key's value, which is made if there is none. Threads that race all get the same one. */
  public V getOrCreate(K key, Supplier<V> factory) {
    V known = get(key);
    return known != null ? known : create(key, factory);
  }

  private synchronized V create(K key, Supplier<V> factory) {
    V value = get(key);
    if (value == null) {
      value = factory.get();
      put(key, value);
    }
    return value;
  }

  public @Nullable V remove(K key) {
    return entries.remove(new Lookup(key));
  }

  private interface Key {
    @Nullable Object get();
  }

  private static final class Lookup implements Key {
    private final Object key;

    Lookup(Object key) {
      this.key = key;
    }

    @Override
    public Object get() {
      return key;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(key);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key && ((Key) other).get() == key;
    }
  }

  private static final class Stored extends WeakReference<Object> implements Key {
    private final int hash;

    Stored(Object key, ReferenceQueue<Object> queue) {
      super(key, queue);
      hash = System.identityHashCode(key);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      Object key = get();
      return other == this || (key != null && other instanceof Key && ((Key) other).get() == key);
    }
  }
}
