package io.seawall.monitor.report.yaml;

import io.seawall.jvm.log.Text;
import io.seawall.monitor.report.Latency;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One mapping of a report. An absent key is empty or 0, and one of the wrong type is an error. */
final class Fields {
  /** Leaves room to add up a fleet's reports. */
  private static final long LARGEST = 1_000_000_000_000_000L;

  private static final Pattern BUCKET = Pattern.compile("(\\d{1,12})=(\\d{1,13})");

  private final Map<?, ?> values;

  Fields(@Nullable Object mapping, String name) throws IOException {
    values = as(Map.class, mapping, name);
  }

  boolean isTrue(String key) {
    return Boolean.TRUE.equals(values.get(key));
  }

  boolean has(String key) {
    return values.get(key) != null;
  }

  String text(String key) throws IOException {
    return has(key) ? Text.printable(as(String.class, values.get(key), key)) : "";
  }

  long number(String key) throws IOException {
    Number number = has(key) ? as(Number.class, values.get(key), key) : 0;
    if (!(number instanceof Integer || number instanceof Long)
        || number.longValue() < 0
        || number.longValue() > LARGEST) {
      throw damaged(key);
    }
    return number.longValue();
  }

  List<String> texts(String key) throws IOException {
    List<String> texts = new ArrayList<>();
    for (Object item : list(key)) {
      texts.add(Text.printable(as(String.class, item, key)));
    }
    return texts;
  }

  List<Fields> mappings(String key) throws IOException {
    List<Fields> mappings = new ArrayList<>();
    for (Object item : list(key)) {
      mappings.add(new Fields(item, key));
    }
    return mappings;
  }

  Latency latency(String key) throws IOException {
    Latency latency = new Latency();
    for (String pair : text(key).split(" ", -1)) {
      Matcher bucket = BUCKET.matcher(pair);
      if (bucket.matches()) {
        latency.add(Long.parseLong(bucket.group(1)), Long.parseLong(bucket.group(2)));
      } else if (!pair.isEmpty()) {
        throw damaged(key);
      }
    }
    return latency;
  }

  private List<?> list(String key) throws IOException {
    return has(key) ? as(List.class, values.get(key), key) : Collections.emptyList();
  }

  private static <T> T as(Class<T> type, @Nullable Object value, String key) throws IOException {
    if (value == null || !type.isInstance(value)) {
      throw damaged(key);
    }
    return type.cast(value);
  }

  private static IOException damaged(String key) {
    return new IOException("the report is damaged: the value of '" + key + "' is not valid");
  }
}
