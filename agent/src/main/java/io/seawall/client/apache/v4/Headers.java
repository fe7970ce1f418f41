package io.seawall.client.apache.v4;

import java.util.ArrayList;
import java.util.List;
import org.apache.http.Header;
import org.apache.http.HttpMessage;

/** Reads headers for the blocking client and for the asynchronous one. */
public final class Headers {
  private Headers() {}

  public static List<String> valuesOf(HttpMessage message, String name) {
    List<String> values = new ArrayList<>(0);
    for (Header header : message.getHeaders(name)) {
      values.add(String.valueOf(header.getValue()));
    }
    return values;
  }
}
