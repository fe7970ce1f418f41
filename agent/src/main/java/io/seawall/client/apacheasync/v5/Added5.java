package io.seawall.client.apacheasync.v5;

import io.seawall.client.apacheasync.AddedHeaders;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpRequest;
import org.jspecify.annotations.Nullable;

/**
 * The chain's first interceptors change the request that it is given. Version 5.1 also runs the
 * request interceptors before it turns to the pool, and leaves their result in the context.
 */
final class Added5 extends AddedHeaders<Header> {
  private final HttpRequest untouched;
  private final HttpRequest given;
  private final HttpClientContext context;
  private final @Nullable HttpRequest ofAnEarlierCall;

  Added5(HttpRequest untouched, HttpRequest given, HttpClientContext context) {
    this.untouched = untouched;
    this.given = given;
    this.context = context;
    ofAnEarlierCall = context.getRequest();
  }

  void note(HttpRoute route) {
    if (!isNoted()) {
      HttpRequest latest = context.getRequest();
      note(
          route, untouched.getHeaders(), (latest == ofAnEarlierCall ? given : latest).getHeaders());
    }
  }

  void restoreIn(HttpRequest retry) {
    restore(retry::containsHeader, retry::removeHeaders, retry::addHeader);
  }

  @Override
  protected String nameOf(Header header) {
    return header.getName();
  }
}
