package io.seawall.client.http;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Recognises a response that is meant to go on. */
public final class Streams {
  private static final String EVENTS = "text/event-stream";
  private static final String[] TYPES = {
    EVENTS,
    "application/x-ndjson",
    "application/ndjson",
    "application/jsonl",
    "application/x-jsonl",
    "application/json-seq",
    "application/stream+json",
    "application/vnd.amazon.eventstream",
    "application/vnd.docker.raw-stream",
    "application/vnd.docker.multiplexed-stream",
    "multipart/x-mixed-replace"
  };

  private Streams() {}

  /** Such a type with a length is only a file, and keeps its timeout. */
  public static boolean include(@Nullable String contentType, boolean hasLength) {
    if (contentType == null) {
      return false;
    }
    String type = contentType.toLowerCase(Locale.ROOT);
    if (hasLength) {
      return type.startsWith(EVENTS);
    }
    for (String start : TYPES) {
      if (type.startsWith(start)) {
        return true;
      }
    }
    // How Kubernetes marks a watch, after any type.
    return type.contains("stream=watch");
  }
}
