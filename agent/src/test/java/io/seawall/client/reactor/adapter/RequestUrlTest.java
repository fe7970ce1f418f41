package io.seawall.client.reactor.adapter;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.policy.destination.Destination;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestUrlTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          http://shop/a/b?to=http://other:1/, shop, 80, /a/b
          https://Shop:8443/a#part, shop, 8443, /a
          wss://shop?a=/b, shop, 443, ''
          shop:8080/a b, shop, 8080, /a b
          http://my_shop/, my_shop, 80, /
          http://[::1]:81/a, [::1], 81, /a
          http://[::1]/a, [::1], 80, /a
          http://ann:s3cret@shop/a@b, shop, 80, /a@b
          """)
  void findsTheDestinationAndPath(String url, String host, int port, String path) {
    RequestUrl found = RequestUrl.parse(url, false);
    assertThat(found.destination).isEqualTo(Destination.http(host, port));
    assertThat(found.path).isEqualTo(path);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "http://", "http:///a", "http://ann@/a", "?a", ":80"})
  void aUrlWithNoHostIsLeftToTheClient(String url) {
    assertThat(RequestUrl.parse(url, false)).isNull();
  }
}
