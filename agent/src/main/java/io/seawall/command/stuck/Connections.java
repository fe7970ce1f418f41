package io.seawall.command.stuck;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A process's TCP connections, as Linux lists them in /proc. */
public final class Connections {
  private static final String CONNECTING = "02";
  private static final String LISTENING = "0A";
  private static final Pattern SOCKET = Pattern.compile("socket:\\[(\\d+)]");
  private static final Pattern POLLED = Pattern.compile("tfd:\\s*(\\d+) events:\\s*(\\w+)");
  private static final long ONE_SHOT = 1 << 30;
  private static final long READ_OR_WRITE = 0x5;

  /** Of every process that shares its network. */
  public final Set<Integer> listeningPorts = new HashSet<>();

  private final Map<Integer, Connection> byDescriptor = new TreeMap<>();
  private final Map<Long, Integer> descriptors = new HashMap<>();
  private final Set<Integer> polledOnce = new HashSet<>();

  private Connections() {}

  /** There are none where the system has no such directory. */
  public static Connections of(Path process) throws IOException {
    Connections connections = new Connections();
    if (Files.exists(process)) {
      connections.readDescriptors(process);
      connections.readTables(process);
    }
    return connections;
  }

  private void readDescriptors(Path process) throws IOException {
    try (DirectoryStream<Path> links = Files.newDirectoryStream(process.resolve("fd"))) {
      for (Path link : links) {
        String number = link.getFileName().toString();
        try {
          String target = Files.readSymbolicLink(link).toString();
          Matcher socket = SOCKET.matcher(target);
          if (socket.matches()) {
            descriptors.put(Long.parseLong(socket.group(1)), Integer.parseInt(number));
          } else if (target.equals("anon_inode:[eventpoll]")) {
            readPolled(process.resolve("fdinfo").resolve(number));
          }
        } catch (NoSuchFileException closedMeanwhile) {
          // It is no connection any more.
        }
      }
    }
  }

  private void readPolled(Path info) throws IOException {
    for (String line : Files.readAllLines(info, ISO_8859_1)) {
      Matcher polled = POLLED.matcher(line);
      long events = polled.lookingAt() ? Long.parseLong(polled.group(2), 16) : 0;
      if ((events & ONE_SHOT) != 0 && (events & READ_OR_WRITE) != 0) {
        polledOnce.add(Integer.parseInt(polled.group(1)));
      }
    }
  }

  private void readTables(Path process) throws IOException {
    List<String[]> rows = new ArrayList<>();
    Set<InetSocketAddress> listeners = new HashSet<>();
    for (String name : Arrays.asList("net/tcp", "net/tcp6")) {
      Path table = process.resolve(name);
      for (String line :
          Files.exists(table)
              ? Files.readAllLines(table, ISO_8859_1)
              : Collections.<String>emptyList()) {
        String[] row = line.trim().split(" +", -1);
        if (row[3].equals(LISTENING)) {
          InetSocketAddress at = address(row[1]);
          listeningPorts.add(at.getPort());
          listeners.add(at.getAddress().isAnyLocalAddress() ? anywhere(at) : at);
        } else if (row[0].endsWith(":") && descriptors.containsKey(Long.parseLong(row[9]))) {
          rows.add(row);
        }
      }
    }
    for (String[] row : rows) {
      long inode = Long.parseLong(row[9]);
      int descriptor = descriptors.getOrDefault(inode, -1);
      InetSocketAddress local = address(row[1]);
      boolean accepted = listeners.contains(local) || listeners.contains(anywhere(local));
      byDescriptor.put(
          descriptor,
          new Connection(
              descriptor, inode, local, address(row[2]), !accepted, row[3].equals(CONNECTING)));
    }
  }

  private static InetSocketAddress anywhere(InetSocketAddress at) {
    return new InetSocketAddress(at.getPort());
  }

  /** Words of 32 bits in the machine's order. A mapped IPv4 address comes out as IPv4. */
  private static InetSocketAddress address(String hex) throws IOException {
    int colon = hex.indexOf(':');
    ByteBuffer bytes = ByteBuffer.allocate(colon / 2).order(ByteOrder.nativeOrder());
    for (int at = 0; at < colon; at += 8) {
      bytes.putInt(Integer.parseUnsignedInt(hex.substring(at, at + 8), 16));
    }
    return new InetSocketAddress(
        InetAddress.getByAddress(bytes.array()), Integer.parseInt(hex.substring(colon + 1), 16));
  }

  public Collection<Connection> all() {
    return byDescriptor.values();
  }

  @Nullable Connection withDescriptor(int descriptor) {
    return byDescriptor.get(descriptor);
  }

  /** The JDK polls a virtual thread's socket for one event. A selector polls for all. */
  boolean isAwaitedByAVirtualThread(Connection connection) {
    return polledOnce.contains(connection.descriptor);
  }
}
