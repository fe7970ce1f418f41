package io.seawall.client.http;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamsTest {
  @ParameterizedTest
  @CsvSource({
    "Text/Event-Stream; charset=utf-8, true, true",
    "application/x-ndjson, true, false",
    "application/stream+json, true, false",
    "multipart/x-mixed-replace; boundary=frame, true, false",
    "application/json;stream=watch, true, false",
    "application/json, false, false",
    "application/octet-stream, false, false",
    ", false, false"
  })
  void theTypeAndTheLengthDecide(String type, boolean withoutLength, boolean withLength) {
    assertThat(Streams.include(type, false)).isEqualTo(withoutLength);
    assertThat(Streams.include(type, true)).isEqualTo(withLength);
  }
}
