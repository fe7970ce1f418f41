package io.seawall.policy.destination;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrpcTargetTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Orders:8443 | orders:8443
      orders | orders:443
      [::1]:80 | [::1]:80
      dns:80 | dns:80
      dns:orders:80 | orders:80
      dns:///orders | orders:443
      dns:/orders:80 | orders:80
      dns://resolver:53/orders:80 | orders:80
      dns:///%5B::1%5D:80 | [::1]:80
      xds:///orders | orders
      static://a:1,b:2 | a:1
      consul://ada:secret@agent:8500/orders?token=secret | orders
      consul://ada:secret@agent:8500?token=secret | agent:8500
      consul://ada:se/cr?et@agent:8500 | agent:8500
      directaddress:///localhost/127.0.0.1:80 | localhost:80
      directaddress:////127.0.0.1:80 | 127.0.0.1:80
      unix:///run/orders.sock | run/orders.sock
      """)
  void aTargetGivesItsEndpointAndNoSecret(String target, String endpoint) {
    assertThat(GrpcTarget.of(target)).hasToString("grpc://" + endpoint);
  }
}
