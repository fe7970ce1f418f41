package io.seawall.it.support.http;

/** What a server speaks. Plain HTTP/2 starts by prior knowledge or by upgrade. */
public enum Wire {
  HTTP1,
  HTTP1_TLS,
  HTTP2,
  HTTP2_TLS;

  public boolean tls() {
    return this == HTTP1_TLS || this == HTTP2_TLS;
  }

  public boolean http2() {
    return this == HTTP2 || this == HTTP2_TLS;
  }
}
