package io.seawall.jvm.trace;

import static java.util.Objects.requireNonNull;

import io.seawall.jvm.JdkInternals;
import java.lang.reflect.Method;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The copy of its API that OpenTelemetry's agent puts on the boot class path. */
final class OpenTelemetry {
  private static final String SHADED = "io.opentelemetry.javaagent.shaded.";
  private static final String API = SHADED + "io.opentelemetry.api.";

  private final Class<?> context = JdkInternals.bootClass(Trace.CONTEXT);
  private final Class<?> span = JdkInternals.bootClass(API + "trace.Span");
  private final Class<?> ids = JdkInternals.bootClass(API + "trace.SpanContext");
  private final Class<?> attributes = JdkInternals.bootClass(API + "common.Attributes");

  private final Method currentContext = context.getMethod("current");
  private final Method spanIn = span.getMethod("fromContextOrNull", context);
  private final Method rootIn =
      JdkInternals.bootClass(SHADED + "instrumentation.api.instrumenter.LocalRootSpan")
          .getMethod("fromContextOrNull", context);
  private final Method idsOf = span.getMethod("getSpanContext");
  private final Method isValid = ids.getMethod("isValid");
  private final Method traceId = ids.getMethod("getTraceId");
  private final Method spanId = ids.getMethod("getSpanId");
  private final Method isRecording = span.getMethod("isRecording");
  private final Method addEvent =
      span.getMethod("addEvent", String.class, attributes, Instant.class);
  private final Method newAttributes = attributes.getMethod("builder");
  private final Method put =
      newAttributes.getReturnType().getMethod("put", String.class, String.class);
  private final Method build = newAttributes.getReturnType().getMethod("build");

  OpenTelemetry() throws ReflectiveOperationException {}

  /** Null if this thread is in no trace. */
  @Nullable Trace current() throws ReflectiveOperationException {
    Object here = currentContext.invoke(null);
    Object current = spanIn.invoke(null, here);
    Object its = current == null ? null : idsOf.invoke(current);
    if (current == null || its == null || !(Boolean) isValid.invoke(its)) {
      return null;
    }
    return new Trace(
        this,
        (String) traceId.invoke(its),
        (String) spanId.invoke(its),
        its,
        isRecording(current) ? current : null,
        rootIn.invoke(null, here));
  }

  boolean isRecording(Object of) throws ReflectiveOperationException {
    return (Boolean) isRecording.invoke(of);
  }

  /** Only the SDK's spans tell. */
  boolean isAClients(Object of) throws ReflectiveOperationException {
    try {
      return String.valueOf(JdkInternals.method(of.getClass(), "getKind").invoke(of))
          .equals("CLIENT");
    } catch (NoSuchMethodException anotherKindOfSpan) {
      return false;
    }
  }

  void addEvent(Object to, String name, Map<String, String> values, Instant time)
      throws ReflectiveOperationException {
    addEvent.invoke(to, name, attributesOf(values), time);
  }

  /** Only after a span has been seen: before that, asking for a tracer would switch tracing off. */
  void addSpan(
      Object parentIds,
      String name,
      Map<String, String> values,
      Instant start,
      Instant end,
      boolean failed)
      throws ReflectiveOperationException {
    Method getTracer =
        JdkInternals.bootClass(API + "GlobalOpenTelemetry").getMethod("getTracer", String.class);
    Method newBuilder = getTracer.getReturnType().getMethod("spanBuilder", String.class);
    Class<?> builder = newBuilder.getReturnType();
    Object parent =
        span.getMethod("storeInContext", context)
            .invoke(
                span.getMethod("wrap", ids).invoke(null, parentIds),
                context.getMethod("root").invoke(null));
    Object building = newBuilder.invoke(getTracer.invoke(null, "io.seawall"), name);
    builder.getMethod("setParent", context).invoke(building, parent);
    builder.getMethod("setAllAttributes", attributes).invoke(building, attributesOf(values));
    builder.getMethod("setStartTimestamp", Instant.class).invoke(building, start);
    Object made = builder.getMethod("startSpan").invoke(building);
    if (failed) {
      Class<?> status = JdkInternals.bootClass(API + "trace.StatusCode");
      span.getMethod("setStatus", status).invoke(made, status.getField("ERROR").get(null));
    }
    span.getMethod("end", Instant.class).invoke(made, end);
  }

  private Object attributesOf(Map<String, String> values) throws ReflectiveOperationException {
    Object builder = newAttributes.invoke(null);
    for (Map.Entry<String, String> value : values.entrySet()) {
      put.invoke(builder, value.getKey(), value.getValue());
    }
    return requireNonNull(build.invoke(builder));
  }
}
