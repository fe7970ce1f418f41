package io.seawall.command.stuck;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlockedTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          answer  | READ org.postgresql.jdbc.PgStatement.execute com.shop.Orders.find
          commit  | READ org.postgresql.jdbc.PgConnection.commit com.shop.Orders.save
          body    | READ org.postgresql.jdbc.PgResultSet.next com.shop.Orders.list
          connect | READ org.postgresql.Driver.connect com.zaxxer.hikari.pool.PoolBase.newConnection
          look-up | java.net.InetAddress.getAllByName com.shop.Rates.get
          pool    | PARK com.zaxxer.hikari.pool.HikariPool.getConnection com.shop.Orders.find
          answer  | PARK okhttp3.internal.http2.Http2Stream.takeHeaders com.shop.Rates.get
          answer  | READ com.shop.Listener.onMessage redis.clients.jedis.JedisPubSub.process
          none    | READ redis.clients.jedis.JedisPubSub.process com.shop.Listener.run
          none    | READ okio.AsyncTimeout$source$1.read okhttp3.internal.http2.Http2Reader.nextFrame
          none    | READ com.rabbitmq.client.impl.AMQConnection$MainLoop.run
          none    | READ com.sun.jndi.ldap.Connection.run
          none    | READ sun.rmi.transport.tcp.TCPTransport.handleMessages
          none    | sun.nio.ch.SocketChannelImpl.read sun.net.httpserver.Request$ReadStream.read com.shop.Upload.handle
          none    | sun.nio.ch.Net.accept java.net.ServerSocket.accept com.shop.Server.run
          none    | PARK java.util.concurrent.ThreadPoolExecutor.getTask
          none    | com.shop.Tracer.record com.zaxxer.hikari.pool.HikariPool.getConnection
          """)
  void tellsACallAndItsPhaseFromAStack(String phase, String frames) {
    Stack stack = new Stack("worker", 1, 1);
    stack.frames.addAll(
        List.of(
            frames
                .replace("READ", "java.net.Socket$SocketInputStream.read")
                .replace("PARK", "jdk.internal.misc.Unsafe.park")
                .split(" ", -1)));
    Blocked blocked = Blocked.in(stack);
    assertThat(blocked == null ? "none" : blocked.phase.word).isEqualTo(phase);
  }
}
