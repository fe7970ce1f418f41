package io.seawall.it.support.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;

/** What a server does once it has read a request. The body ends when this returns. */
@FunctionalInterface
public interface Reply {
  Reply OK = status(200, "ok");
  Reply SILENCE = Exchange::hang;
  Reply RESET = Exchange::reset;

  void serve(Exchange exchange) throws IOException, InterruptedException;

  default Reply then(Reply next) {
    return exchange -> {
      serve(exchange);
      next.serve(exchange);
    };
  }

  default Reply after(long millis) {
    return pause(millis).then(this);
  }

  /** A status, headers written as "Name: value", and a body or the start of one. */
  static Reply status(int status, String body, String... headers) {
    return exchange -> {
      exchange.respond(status, headers);
      exchange.write(body);
    };
  }

  static Reply pause(long millis) {
    return exchange -> exchange.pause(millis);
  }

  /** More of the body: the same part again and again, each after a pause. */
  static Reply drip(String part, int times, long pauseMillis) {
    return exchange -> {
      for (int i = 0; i < times; i++) {
        exchange.pause(pauseMillis);
        exchange.write(part);
      }
    };
  }

  /** Accepts a WebSocket, stays quiet, and then sends one short message. */
  static Reply webSocket(long quietMillis, String message) {
    return exchange -> {
      String accept = "Sec-WebSocket-Accept: " + acceptKey(exchange.header("Sec-WebSocket-Key"));
      exchange.respond(101, "Upgrade: websocket", "Connection: Upgrade", accept);
      exchange.pause(quietMillis);
      exchange.write(new byte[] {(byte) 0x81, (byte) message.length()});
      exchange.write(message);
      exchange.hang();
    };
  }

  private static String acceptKey(String key) throws IOException {
    byte[] salted = (key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").getBytes(UTF_8);
    try {
      return Base64.getEncoder().encodeToString(MessageDigest.getInstance("SHA-1").digest(salted));
    } catch (NoSuchAlgorithmException e) {
      throw new IOException(e);
    }
  }
}
