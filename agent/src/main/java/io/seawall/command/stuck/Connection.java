package io.seawall.command.stuck;

import io.seawall.policy.destination.Address;
import java.net.InetSocketAddress;

/** One of a process's TCP connections. */
public final class Connection {
  public final int descriptor;

  /** Unlike the descriptor, it is not given to the next socket. */
  public final long inode;

  public final InetSocketAddress local;
  public final InetSocketAddress peer;
  public final boolean isOutgoing;
  public final boolean isConnecting;

  Connection(
      int descriptor,
      long inode,
      InetSocketAddress local,
      InetSocketAddress peer,
      boolean isOutgoing,
      boolean isConnecting) {
    this.descriptor = descriptor;
    this.inode = inode;
    this.local = local;
    this.peer = peer;
    this.isOutgoing = isOutgoing;
    this.isConnecting = isConnecting;
  }

  public String destination() {
    return name(peer);
  }

  public static String name(InetSocketAddress address) {
    return new Address(address.getAddress().getHostAddress(), address.getPort()).toString();
  }
}
