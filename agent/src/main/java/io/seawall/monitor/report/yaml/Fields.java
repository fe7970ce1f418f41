package io.seawall.monitor.report.yaml;

import io.seawall.jvm.log.Text;
import io.seawall.monitor.report.Latency;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.events.Event;

/**
 * Reads the values of a report's keys. A value that is null is empty or 0. One of the wrong type is
 * only noted, since the file may yet turn out to be of another format.
 */
final class Fields {
  /** Leaves room to add up a fleet's reports. */
  private static final long LARGEST = 1_000_000_000_000_000L;

  private static final int MOST_KEYS_COMPARED = 1_000;
  private static final int LONGEST_SHARED = 300;
  private static final Pattern WORD = Pattern.compile("[^ ]+");
  private static final Pattern BUCKET = Pattern.compile("(\\d{1,12})=(\\d{1,13})");

  /** The first key whose value was not valid. */
  @Nullable String damagedKey;

  private final Values values;

  /** By hash, so that a text which is repeated is mostly kept once. */
  private final @Nullable String[] recentTexts = new String[4096];

  Fields(Values values) {
    this.values = values;
  }

  /** Gives each key of a mapping to the reader, which must read or skip its value. */
  void mapping(String name, Consumer<String> reader) {
    if (!values.take(Event.ID.MappingStart)) {
      skip();
      damaged(name);
      return;
    }
    Set<String> keys = new HashSet<>();
    while (!values.take(Event.ID.MappingEnd)) {
      String key = String.valueOf(values.next());
      if (keys.size() < MOST_KEYS_COMPARED ? !keys.add(key) : keys.contains(key)) {
        throw values.damageHere();
      }
      reader.accept(key);
    }
  }

  /** Runs the reader once for each item of a list. */
  void list(String key, Runnable reader) {
    if (values.take(Event.ID.SequenceStart)) {
      while (!values.take(Event.ID.SequenceEnd)) {
        reader.run();
      }
    } else if (values.next() != null) {
      damaged(key);
    }
  }

  void skip() {
    values.next();
  }

  boolean isTrue() {
    return Boolean.TRUE.equals(values.next());
  }

  @Nullable String textOrNull(String key) {
    Object value = values.next();
    if (value instanceof String) {
      return shared(Text.printable((String) value));
    }
    if (value != null) {
      damaged(key);
    }
    return value == null ? null : "";
  }

  String text(String key) {
    String text = textOrNull(key);
    return text == null ? "" : text;
  }

  void texts(String key, List<String> texts) {
    list(
        key,
        () -> {
          String text = textOrNull(key);
          if (text == null) {
            damaged(key);
          } else {
            texts.add(text);
          }
        });
  }

  long number(String key) {
    Object value = values.next();
    long number =
        value instanceof Integer || value instanceof Long
            ? ((Number) value).longValue()
            : value == null ? 0 : -1;
    if (number < 0 || number > LARGEST) {
      damaged(key);
    }
    return number;
  }

  Latency latency(String key) {
    Map<Long, Long> sorted = new TreeMap<>();
    String text = text(key);
    Matcher bucket = BUCKET.matcher(text);
    for (Matcher word = WORD.matcher(text); word.find(); ) {
      if (bucket.region(word.start(), word.end()).matches()) {
        sorted.merge(Long.parseLong(bucket.group(1)), Long.parseLong(bucket.group(2)), Long::sum);
      } else {
        damaged(key);
      }
    }
    Latency latency = new Latency();
    sorted.forEach(latency::add);
    return latency;
  }

  private String shared(String text) {
    if (text.length() > LONGEST_SHARED) {
      return text;
    }
    int slot = text.hashCode() & (recentTexts.length - 1);
    String recent = recentTexts[slot];
    if (recent != null && recent.equals(text)) {
      return recent;
    }
    recentTexts[slot] = text;
    return text;
  }

  private void damaged(String key) {
    damagedKey = damagedKey != null ? damagedKey : key;
  }
}
