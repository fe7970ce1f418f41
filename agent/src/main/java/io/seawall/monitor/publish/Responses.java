package io.seawall.monitor.publish;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Whole HTTP responses, as bytes. */
final class Responses {
  private Responses() {}

  /** {@code start} is the status, and any further headers. */
  static byte[] of(String start, String type, byte[] body) {
    byte[] head =
        String.join(
                "\r\n",
                "HTTP/1.1 " + start,
                "Content-Type: " + type,
                "Content-Length: " + body.length,
                "Connection: close\r\n\r\n")
            .getBytes(ISO_8859_1);
    byte[] response = Arrays.copyOf(head, head.length + body.length);
    System.arraycopy(body, 0, response, head.length, body.length);
    return response;
  }

  static byte[] refusal(String start, String reason) {
    return of(start, "text/plain; charset=utf-8", reason.getBytes(UTF_8));
  }

  static int headLength(byte[] response) {
    return Math.min(response.length, new String(response, ISO_8859_1).indexOf("\r\n\r\n") + 4);
  }
}
