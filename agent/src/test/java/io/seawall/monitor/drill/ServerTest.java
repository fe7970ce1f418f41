package io.seawall.monitor.drill;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.policy.destination.Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The drilled server is at 127.0.0.1. An empty name stands for a bare address. */
class ServerTest {
  @ParameterizedTest(name = "a drill of {0} and a socket to {1} at 127.0.0.{2}: {3}")
  @CsvSource({
    "pay, pay, 1, true",
    "pay, PAY, 2, true",
    "pay, pay.shop.svc., 1, true",
    "pay, , 1, true",
    ", orders, 1, true",
    "pay, orders, 1, false",
    "pay, payroll, 1, false",
    "pay, pay.elsewhere, 2, false",
    "pay, , 2, false"
  })
  void aNameSparesTheOtherHostsAtItsAddress(
      @Nullable String drilled, @Nullable String opened, byte last, boolean isStalled)
      throws UnknownHostException {
    Address address = new Address(drilled == null ? "127.0.0.1" : drilled, 80);
    Server server = new Server(address, at(drilled, (byte) 1));

    assertThat(server.isPeer(new InetSocketAddress(at(opened, last), 80))).isEqualTo(isStalled);
  }

  private static InetAddress at(@Nullable String name, byte last) throws UnknownHostException {
    return InetAddress.getByAddress(name, new byte[] {127, 0, 0, last});
  }
}
