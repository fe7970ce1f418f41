package io.seawall.command.stuck;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.seawall.monitor.report.WaitingCalls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A JVM's waiting calls and connections, from its thread stacks and from the system. */
public final class Snapshot {
  /** Begins a destination that is inferred. */
  static final String PROBABLY = "probably ";

  public final boolean hasAgent;
  public final List<Connection> outgoing;

  /** The oldest first. */
  final List<Wait> waits = new ArrayList<>();

  private final boolean knowsConnections;
  private final Connections connections;
  private final SystemThreads before;
  private final SystemThreads after;

  public interface ThreadDump {
    List<Stack> take() throws IOException;
  }

  /** The process is a directory in /proc, which need not exist. */
  public Snapshot(Path process, ThreadDump dump) throws IOException {
    // On both sides of the dump, so that no stack is paired with the thread's next socket.
    before = new SystemThreads(process);
    List<Stack> stacks = dump.take();
    after = new SystemThreads(process);
    knowsConnections = Files.exists(process);
    connections = Connections.of(process);
    outgoing = connections.all().stream().filter(each -> each.isOutgoing).collect(toList());
    hasAgent = stacks.stream().anyMatch(stack -> stack.has("io.seawall.guard.Watchdog.run"));
    for (Stack stack : stacks) {
      Blocked blocked = Blocked.in(stack);
      if (blocked != null) {
        add(stack, blocked);
      }
    }
    waits.sort(Comparator.comparingLong((Wait wait) -> wait.leastMillis).reversed());
  }

  private void add(Stack stack, Blocked blocked) {
    if (blocked.place != null) {
      add(stack, blocked, "(" + blocked.place + ")", null);
      return;
    }
    int descriptor = after.descriptorOf(stack.systemId);
    if (descriptor != before.descriptorOf(stack.systemId)) {
      return;
    }
    Connection connection = connections.withDescriptor(descriptor);
    if (connection != null && connection.isOutgoing) {
      add(stack, blocked, connection.destination(), connection);
    } else if (descriptor == SystemThreads.NO_DESCRIPTOR) {
      String destination = infer(stack, blocked);
      if (destination != null) {
        add(stack, blocked, destination, null);
      }
    }
  }

  private void add(
      Stack stack, Blocked blocked, String destination, @Nullable Connection connection) {
    long age =
        stack.systemId == Stack.VIRTUAL
            ? WaitingCalls.UNKNOWN_AGE
            : after.millisAsleep(stack.systemId);
    waits.add(new Wait(stack, blocked.phase, destination, age, connection));
  }

  /** For a thread whose socket the system does not name. Null if that cannot be an outgoing one. */
  private @Nullable String infer(Stack stack, Blocked blocked) {
    List<Connection> possible =
        connections.all().stream()
            .filter(each -> each.isConnecting == blocked.isDialing)
            .filter(
                each ->
                    stack.systemId != Stack.VIRTUAL || connections.isAwaitedByAVirtualThread(each))
            .collect(toList());
    Driver driver = Driver.in(stack);
    boolean mayBeIncoming = possible.removeIf(each -> !each.isOutgoing) && driver == null;
    if (possible.isEmpty() && knowsConnections) {
      return null;
    }
    if (driver != null) {
      possible.removeIf(each -> driver.isUnlikelyAt(each.peer.getPort()));
    }
    Set<String> peers = possible.stream().map(Connection::destination).collect(toSet());
    if (peers.size() == 1 && !mayBeIncoming) {
      return PROBABLY + peers.iterator().next();
    }
    return "(" + (driver == null ? "a socket" : driver.server) + ")";
  }

  public List<Wait> waitsOn(Connection connection) {
    return waits.stream().filter(wait -> wait.connection == connection).collect(toList());
  }

  /** A line for each destination, such as {@code 10.0.0.7:5432 (PostgreSQL): 10}. */
  public List<String> describeConnections() {
    Map<String, Integer> open = new TreeMap<>();
    outgoing.forEach(connection -> open.merge(connection.destination(), 1, Integer::sum));
    List<String> lines = new ArrayList<>();
    open.forEach(
        (destination, count) -> {
          Set<String> servers = new TreeSet<>();
          waits.stream()
              .filter(wait -> wait.destination.equals(destination))
              .map(wait -> Driver.in(wait.stack))
              .filter(Objects::nonNull)
              .forEach(driver -> servers.add(driver.server));
          String kind = servers.isEmpty() ? "" : " (" + String.join(", ", servers) + ")";
          lines.add(destination + kind + ": " + count);
        });
    return lines;
  }
}
