package io.seawall.command;

import static io.seawall.command.Result.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PeersTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DB:5432                                   | [db:5432]
          a:5432,b:5433/orders                      | [a:5432, b:5433]
          grpc://my_api:50051                       | [my_api:50051]
          [::1]:6379                                | [[::1]:6379]
          probably 10.0.0.7:5432                    | [10.0.0.7:5432]
          10.0.0.7:5432:                            | [10.0.0.7:5432]
          https://me:p@ss@api/a?to=x@y:1            | [api:443]
          jdbc:postgresql://db:5432/x?password=a@b  | [db:5432]
          jdbc:sqlserver://db:1433;password=a       | [db:1433]
          jdbc:oracle:thin:@//db:1521/x             | [db:1521]
          """)
  void readsWhatPeoplePaste(String text, String servers) throws IOException {
    assertThat(Peers.parse(text)).hasToString(servers);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "db", "5432", ":5432", "db:0", "db:65536", "::1:80", "redis://me:SECRET@db"})
  void namesTheFormAndNeverTheText(String text) {
    assertThatIOException()
        .isThrownBy(() -> Peers.parse(text))
        .withMessageContaining("needs a host and a port")
        .withMessageNotContaining("SECRET");
  }

  @Test
  void statusTakesNoUrl() {
    run("status", "http://127.0.0.1:9464/metrics").assertRefused("not a URL");
    run("status", "localhost:9464").assertRefused("not a URL");
  }
}
