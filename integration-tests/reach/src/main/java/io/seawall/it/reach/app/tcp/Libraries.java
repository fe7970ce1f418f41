package io.seawall.it.reach.app.tcp;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.io.IOException;
import java.rmi.Remote;
import java.rmi.RemoteException;
import java.rmi.registry.LocateRegistry;
import org.apache.commons.httpclient.HttpClient;
import org.apache.commons.httpclient.methods.PostMethod;
import org.apache.commons.net.ftp.FTPClient;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransportException;

/** Clients that have no adapter. The first word is the server's port. */
public final class Libraries {
  private static final String HOST = "127.0.0.1";

  public interface Sleeper extends Remote {
    String sleep(long millis) throws RemoteException;
  }

  private Libraries() {}

  public static String rmi(String[] words) throws Exception {
    Remote sleeper = LocateRegistry.getRegistry(HOST, port(words)).lookup("sleeper");
    return ((Sleeper) sleeper).sleep(Long.parseLong(words[1]));
  }

  /** Takes a command and its argument. */
  public static int ftp(String[] words) throws IOException {
    FTPClient client = new FTPClient();
    client.connect(HOST, port(words));
    try {
      return client.sendCommand(words[1], words[2]);
    } finally {
      client.disconnect();
    }
  }

  /** Gives whether Thrift reports a timeout. */
  public static boolean thrift(String[] words) throws TTransportException {
    try (TSocket socket = new TSocket(HOST, port(words))) {
      socket.open();
      socket.write(new byte[] {1});
      socket.flush();
      try {
        socket.readAll(new byte[1], 0, 1);
        return false;
      } catch (TTransportException failure) {
        return failure.getType() == TTransportException.TIMED_OUT;
      }
    }
  }

  public static int commonsPost(String[] words) throws IOException {
    return new HttpClient().executeMethod(new PostMethod("http://" + HOST + ":" + words[0]));
  }

  /** Lets the driver's monitor run for a time, and gives what it holds against the server. */
  public static String monitorMongoDb(String[] words) throws InterruptedException {
    String url = "mongodb://" + HOST + ":" + words[0] + "/?connectTimeoutMS=50000";
    try (MongoClient client = MongoClients.create(url)) {
      Thread.sleep(Long.parseLong(words[1]));
      return "" + client.getClusterDescription().getServerDescriptions().get(0).getException();
    }
  }

  private static int port(String[] words) {
    return Integer.parseInt(words[0]);
  }
}
