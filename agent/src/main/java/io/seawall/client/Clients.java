package io.seawall.client;

import io.seawall.client.apache.ApacheHooks;
import io.seawall.client.apacheasync.AsyncHooks;
import io.seawall.client.azure.AzureHooks;
import io.seawall.client.feign.FeignHooks;
import io.seawall.client.grpc.GrpcHooks;
import io.seawall.client.jdbc.JdbcHooks;
import io.seawall.client.jdk.JdkHooks;
import io.seawall.client.ldap.LdapHooks;
import io.seawall.client.okhttp.OkHttpHooks;
import io.seawall.client.reactor.ReactorHooks;
import io.seawall.client.redis.JedisHooks;
import io.seawall.client.redis.LettuceHooks;
import io.seawall.client.sftp.SftpHooks;
import io.seawall.client.socket.DialHooks;
import io.seawall.client.socket.SocketHooks;
import io.seawall.client.stall.StallHooks;
import io.seawall.client.tcp.TcpHooks;
import io.seawall.client.url.UrlHooks;
import io.seawall.instrument.hook.Client;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The clients that Seawall protects. No other source file lists them. The commands load this class
 * too, so a descriptor must not touch its adapter, its library or the bridge.
 */
public final class Clients {
  public static final List<Client> ALL;

  static {
    List<Client> clients = new ArrayList<>();
    clients.add(JdkHooks.client());
    clients.add(OkHttpHooks.client());
    clients.addAll(JdbcHooks.clients());
    // In this order, or a connect would be announced twice: to its prologue and to its body.
    clients.add(DialHooks.client());
    clients.add(TcpHooks.client());
    clients.add(SocketHooks.client());
    // After the others on sockets, so that they time the writes that it holds.
    clients.add(StallHooks.client());
    clients.addAll(ApacheHooks.clients());
    clients.addAll(AsyncHooks.clients());
    clients.add(UrlHooks.client());
    clients.add(FeignHooks.client());
    clients.add(AzureHooks.client());
    clients.add(GrpcHooks.client());
    clients.add(LdapHooks.client());
    clients.add(SftpHooks.client());
    clients.addAll(ReactorHooks.clients());
    clients.add(JedisHooks.client());
    clients.add(LettuceHooks.client());
    ALL = Collections.unmodifiableList(clients);
  }

  private Clients() {}
}
