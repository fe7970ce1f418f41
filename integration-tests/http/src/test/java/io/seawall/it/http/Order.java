package io.seawall.it.http;

import io.seawall.it.http.app.Fields;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.FaultServer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A call for the application to make. The drivers say what each field does. */
final class Order {
  private final App app;
  private final Fields fields = new Fields();

  Order(App app, String url) {
    this.app = app;
    fields.put("url", url);
  }

  Order with(String field, Object value) {
    fields.put(field, value);
    return this;
  }

  Order sending(String method, String body) {
    return with("method", method).with("body", body);
  }

  Order header(String name, String value) {
    return with("header", name).with("value", value);
  }

  Pending start() {
    return app.start(fields);
  }

  /** Makes this many calls at once. */
  List<Pending> start(int count) {
    return Stream.generate(this::start).limit(count).toList();
  }

  /** Calls until one gets past a full bulkhead, and hangs as the server's second request. */
  void takeThePermit(FaultServer server) {
    List<Pending> calls = new ArrayList<>();
    Eventually.holds(
        "another call has the permit",
        () -> {
          Pending latest = start();
          calls.add(latest);
          latest.within(200);
          // It may be an earlier call, whose request was slow to arrive.
          return server.requests().size() > 1 && !calls.stream().allMatch(Pending::isDone);
        });
  }

  HttpOutcome call() {
    return start().outcome();
  }

  /** Makes this many calls, one after another. */
  List<HttpOutcome> call(int count) {
    return Stream.generate(this::call).limit(count).toList();
  }
}
