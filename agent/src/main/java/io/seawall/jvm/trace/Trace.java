package io.seawall.jvm.trace;

import io.seawall.jvm.HelperPools;
import io.seawall.jvm.HelperThreads;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Queue;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Where in a trace a call was made. This loads only under OpenTelemetry's agent. A timer's thread
 * leaves that agent's code to others, so that it holds up no abort.
 */
public final class Trace {
  /** On the boot class path under that agent. Naming a constant loads no class. */
  public static final String CONTEXT =
      "io.opentelemetry.javaagent.shaded.io.opentelemetry.context.Context";

  /** A span takes 128 events, and the application's exception may be yet to come. */
  private static final int MOST_EVENTS_OF_A_SPAN = 100;

  private static final @Nullable OpenTelemetry FOUND = find();
  private static final Errands EVENTS = new Errands(HelperPools.single("trace"));

  /** Apart from the events, since the end of a span may run an exporter. */
  private static final Errands SPANS = new Errands(HelperPools.single("trace"));

  private static final Map<Object, Integer> EVENTS_SO_FAR =
      Collections.synchronizedMap(new WeakHashMap<>());

  public final String traceId;
  public final String spanId;

  private final OpenTelemetry api;
  private final Object ids;
  private final boolean isRecorded;

  // A span can hold the application's exceptions, and a connection or a thread can hold its call.
  private final WeakReference<@Nullable Object> span;
  private final WeakReference<@Nullable Object> requestsSpan;

  /** An event stays here until its span has it. */
  private final Queue<Errands.Errand> pending = new ConcurrentLinkedQueue<>();

  Trace(
      OpenTelemetry api,
      String traceId,
      String spanId,
      Object ids,
      @Nullable Object recording,
      @Nullable Object root) {
    this.api = api;
    this.traceId = traceId;
    this.spanId = spanId;
    this.ids = ids;
    isRecorded = recording != null;
    span = new WeakReference<>(recording);
    requestsSpan = new WeakReference<>(root);
  }

  /** Null if this thread is in no trace. */
  public static @Nullable Trace current() {
    try {
      return FOUND == null ? null : FOUND.current();
    } catch (ReflectiveOperationException | RuntimeException fault) {
      Errands.failed(fault);
      return null;
    }
  }

  /** The caller's span gets it now, or from a timer's thread soon. See {@link #flush}. */
  public void addEvent(String name, Map<String, String> attributes) {
    if (!isRecorded) {
      return;
    }
    Instant time = Instant.now();
    pending.add(
        () -> {
          Object target = callersSpan();
          if (target != null
              && EVENTS_SO_FAR.merge(target, 1, Integer::sum) <= MOST_EVENTS_OF_A_SPAN) {
            api.addEvent(target, name, attributes, time);
          }
        });
    if (HelperThreads.isATimer(Thread.currentThread())) {
      EVENTS.submit(this::addPending);
    } else {
      addPending();
    }
  }

  /** Adds a span that has just ended, below the one in which the call was made. */
  public void addSpan(String name, Map<String, String> attributes, long nanos, boolean failed) {
    if (isRecorded) {
      Instant end = Instant.now();
      SPANS.submit(() -> api.addSpan(ids, name, attributes, end.minusNanos(nanos), end, failed));
    }
  }

  /**
   * Adds the events that a timer has left. To be called before the application hears how its call
   * went: it may then end its span, which takes no later event. This may be an event loop, so it
   * does not wait for the helper to get to them.
   */
  public void flush() {
    if (!pending.isEmpty() && !HelperThreads.isATimer(Thread.currentThread())) {
      addPending();
    }
  }

  private synchronized void addPending() {
    for (Errands.Errand event = pending.peek(); event != null; event = pending.peek()) {
      Errands.run(event);
      pending.remove();
    }
  }

  /** Where a call is hooked within its client's span, no API leads from that to its parent. */
  private @Nullable Object callersSpan() throws ReflectiveOperationException {
    Object nearest = span.get();
    Object request = requestsSpan.get();
    boolean isCallers = nearest != null && api.isRecording(nearest) && !api.isAClients(nearest);
    return !isCallers && request != null && api.isRecording(request) ? request : nearest;
  }

  private static @Nullable OpenTelemetry find() {
    try {
      return new OpenTelemetry();
    } catch (ReflectiveOperationException | LinkageError anotherVersion) {
      Errands.failed(anotherVersion);
      return null;
    }
  }
}
