package io.seawall.client.apacheasync.v4;

import io.seawall.client.apacheasync.AddedHeaders;
import org.apache.http.Header;
import org.apache.http.client.methods.HttpRequestWrapper;
import org.apache.http.conn.routing.HttpRoute;

/** The client gives its interceptors a wrapper with headers of its own. */
final class Added4 extends AddedHeaders<Header> {
  void note(HttpRoute route, HttpRequestWrapper prepared) {
    note(route, prepared.getOriginal().getAllHeaders(), prepared.getAllHeaders());
  }

  void restoreIn(HttpRequestWrapper retry) {
    restore(retry::containsHeader, retry::removeHeaders, retry::addHeader);
  }

  @Override
  protected String nameOf(Header header) {
    return header.getName();
  }
}
