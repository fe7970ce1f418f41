package io.seawall.it.http;

import io.seawall.it.http.app.Fields;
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

  HttpOutcome call() {
    return start().outcome();
  }

  /** Makes this many calls, one after another. */
  List<HttpOutcome> call(int count) {
    return Stream.generate(this::call).limit(count).toList();
  }
}
