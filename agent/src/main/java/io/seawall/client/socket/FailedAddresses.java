package io.seawall.client.socket;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.policy.destination.Destination;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The addresses to which a connect has failed. They are kept apart by destination, since one port
 * of a machine says nothing of another, and a look-up knows no port.
 */
final class FailedAddresses {
  static final long LAST_FOR_NANOS = SECONDS.toNanos(30);

  /** It has its place again for most of this time, but gets little patience there. */
  static final long DOUBTED_FOR_NANOS = MINUTES.toNanos(10);

  static final int MOST = 1024;

  private final Map<Key, Failure> failures = new ConcurrentHashMap<>();

  synchronized void add(Destination destination, InetSocketAddress address, long now) {
    failures.put(new Key(destination, address.getAddress()), new Failure(address.getPort(), now));
    if (failures.size() > MOST) {
      forgetOldest();
    }
  }

  /** It has accepted a connection. */
  void remove(Destination destination, InetSocketAddress address) {
    Key key = new Key(destination, address.getAddress());
    Failure failure = failures.get(key);
    // The hosts of a JDBC URL may differ only in their ports.
    if (failure != null && failure.port == address.getPort()) {
      failures.remove(key, failure);
    }
  }

  boolean isDoubted(Destination destination, InetAddress address, long now) {
    return age(destination, address, now) < DOUBTED_FOR_NANOS;
  }

  /** Moves those that failed lately to the end, the latest last. The others keep their order. */
  void sort(Destination destination, InetAddress[] addresses, long now) {
    if (failures.isEmpty()) {
      return;
    }
    long[] ages = new long[addresses.length];
    for (int next = 0; next < addresses.length; next++) {
      InetAddress address = addresses[next];
      long age = Math.min(age(destination, address, now), LAST_FOR_NANOS);
      int place = next;
      for (; place > 0 && ages[place - 1] < age; place--) {
        ages[place] = ages[place - 1];
        addresses[place] = addresses[place - 1];
      }
      ages[place] = age;
      addresses[place] = address;
    }
  }

  private long age(Destination destination, InetAddress address, long now) {
    Key key = new Key(destination, address);
    Failure failure = failures.get(key);
    if (failure != null && now - failure.time >= DOUBTED_FOR_NANOS) {
      failures.remove(key, failure);
    }
    return failure == null ? DOUBTED_FOR_NANOS : now - failure.time;
  }

  private void forgetOldest() {
    Map.Entry<Key, Failure> oldest = null;
    for (Map.Entry<Key, Failure> entry : failures.entrySet()) {
      if (oldest == null || entry.getValue().time - oldest.getValue().time < 0) {
        oldest = entry;
      }
    }
    if (oldest != null) {
      failures.remove(oldest.getKey());
    }
  }

  private static final class Failure {
    final int port;
    final long time;

    Failure(int port, long time) {
      this.port = port;
      this.time = time;
    }
  }

  private static final class Key {
    final Destination destination;
    final InetAddress address;

    Key(Destination destination, InetAddress address) {
      this.destination = destination;
      this.address = address;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key
          && address.equals(((Key) other).address)
          && destination.equals(((Key) other).destination);
    }

    @Override
    public int hashCode() {
      return 31 * destination.hashCode() + address.hashCode();
    }
  }
}
