package io.seawall.client.apache.v5;

import java.util.ArrayList;
import java.util.List;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.MessageHeaders;

/** Reads headers for the blocking client and for the asynchronous one. */
public final class Headers {
  private Headers() {}

  public static List<String> valuesOf(MessageHeaders message, String name) {
    List<String> values = new ArrayList<>(0);
    for (Header header : message.getHeaders(name)) {
      values.add(String.valueOf(header.getValue()));
    }
    return values;
  }
}
