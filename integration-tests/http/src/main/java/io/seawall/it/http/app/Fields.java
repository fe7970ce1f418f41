package io.seawall.it.http.app;

import java.io.UncheckedIOException;
import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** One line between a test and the application: names and values, encoded as in a form. */
public final class Fields {
  private final Map<String, String> values = new TreeMap<>();

  public static Fields parse(String line) {
    Fields fields = new Fields();
    try {
      for (String pair : line.split("&", -1)) {
        String[] parts = pair.split("=", 2);
        fields.put(parts[0], URLDecoder.decode(parts[1], "UTF-8"));
      }
    } catch (UnsupportedEncodingException e) {
      throw new UncheckedIOException(e);
    }
    return fields;
  }

  public synchronized Fields put(String name, Object value) {
    values.put(name, String.valueOf(value));
    return this;
  }

  public synchronized String text(String name) {
    return values.getOrDefault(name, "");
  }

  public boolean has(String name) {
    return !text(name).isEmpty();
  }

  public int number(String name) {
    return has(name) ? Integer.parseInt(text(name)) : 0;
  }

  public boolean flag(String name) {
    return Boolean.parseBoolean(text(name));
  }

  public synchronized String encode() {
    StringJoiner line = new StringJoiner("&");
    try {
      for (Map.Entry<String, String> entry : values.entrySet()) {
        line.add(entry.getKey() + "=" + URLEncoder.encode(entry.getValue(), "UTF-8"));
      }
    } catch (UnsupportedEncodingException e) {
      throw new UncheckedIOException(e);
    }
    return line.toString();
  }

  @Override
  public synchronized String toString() {
    return values.toString();
  }
}
