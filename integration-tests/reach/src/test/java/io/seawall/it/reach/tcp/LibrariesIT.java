package io.seawall.it.reach.tcp;

import static io.seawall.it.reach.tcp.Tcp.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.tcp.Libraries;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jvm;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.rmi.RemoteException;
import java.rmi.registry.LocateRegistry;
import java.rmi.registry.Registry;
import java.rmi.server.RMIServerSocketFactory;
import java.rmi.server.UnicastRemoteObject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Real clients, with their default settings. */
class LibrariesIT {

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void anRmiCallThatHangsIsEndedAndNotRepeated(int jdk) throws Exception {
    System.setProperty("java.rmi.server.hostname", "127.0.0.1");
    List<Long> calls = new CopyOnWriteArrayList<>();
    Libraries.Sleeper sleeper =
        millis -> {
          calls.add(millis);
          LockSupport.parkNanos(millis * 1_000_000);
          return "awake";
        };
    try (ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        App app = Tcp.timing(libraryJvm(jdk), listener.getLocalPort())) {
      int port = listener.getLocalPort();
      RMIServerSocketFactory sockets = ignored -> listener;
      Registry registry = LocateRegistry.createRegistry(port, null, sockets);
      try {
        registry.bind("sleeper", UnicastRemoteObject.exportObject(sleeper, port, null, sockets));
        Eventually.patiently("a call", () -> app.run(Libraries.class, "rmi", port, 0).succeeded());
        app.run(Libraries.class, "rmi", port, 9000)
            .failedWith(RemoteException.class, Tcp.AS_A_CAUSE)
            .assertDueAfter(TIMEOUT);
        assertThat(app.run(Libraries.class, "rmi", port, 0).value()).isEqualTo("awake");
        assertThat(calls).containsOnlyOnce(9000L);
      } finally {
        UnicastRemoteObject.unexportObject(sleeper, true);
        UnicastRemoteObject.unexportObject(registry, true);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void ftpThriftAndCommonsHttpClientAreFreedAndMongoDbsMonitorIsNotCut(int jdk) throws Exception {
    try (LineServer ftp = new LineServer(false);
        FaultProxy silent = FaultProxy.silentServer();
        FaultProxy mongo = FaultProxy.silentServer();
        App app = Tcp.timing(libraryJvm(jdk), ftp.proxy.port(), silent.port(), mongo.port())) {
      CompletableFuture<Answer> monitor =
          app.start(Libraries.class, "monitorMongoDb", mongo.port(), 5 * TIMEOUT);
      ftp.greeting = "220 ready";
      Eventually.patiently(
          "a reply",
          () -> app.run(Libraries.class, "ftp", ftp.proxy.port(), "echo", "200 ok").succeeded());
      Tcp.assertTimedOut(app.run(Libraries.class, "ftp", ftp.proxy.port(), "CWD", "in"));
      assertThat(app.run(Libraries.class, "thrift", silent.port()).value()).isEqualTo("true");
      app.run(Libraries.class, "commonsPost", silent.port())
          .failedWith(SocketTimeoutException.class, "seawall: timeout");
      assertThat(silent.accepted()).as("one each, so the POST was not repeated").isEqualTo(2);
      assertThat(monitor.join().value()).isEqualTo("null");
      assertThat(mongo.accepted()).isEqualTo(1);
      app.assertHealthy();
    }
  }

  private static Jvm libraryJvm(int jdk) throws ClassNotFoundException {
    return Tcp.jvmWith(
        jdk,
        "org.apache.commons.net.ftp.FTPClient",
        "org.apache.commons.io.IOUtils",
        "org.apache.commons.httpclient.HttpClient",
        "org.apache.commons.logging.Log",
        "org.apache.commons.codec.DecoderException",
        "org.apache.thrift.transport.TSocket",
        "org.slf4j.Logger",
        "com.mongodb.client.MongoClient",
        "com.mongodb.ConnectionString",
        "org.bson.Document");
  }
}
