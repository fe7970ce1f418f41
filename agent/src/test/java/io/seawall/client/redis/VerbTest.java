package io.seawall.client.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerbTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          get a,                                         READ
          INCR a,                                        WRITE
          MODULE.UNKNOWN a,                              WRITE
          EVAL script 0,                                 WRITE
          blpop a 0,                                     BLOCK
          BLMOVEM a b LEFT LEFT 0,                       BLOCK
          WAIT 1 0,                                      BLOCK
          XREAD COUNT 1 block 0 STREAMS a $,             BLOCK
          XREAD STREAMS BLOCK 0,                         READ
          XREADGROUP GROUP BLOCK BLOCK STREAMS a >,      WRITE
          XREADGROUP GROUP STREAMS b BLOCK 0 STREAMS a >, BLOCK
          XREADGROUP GROUP,                              WRITE
          SSUBSCRIBE a,                                  LISTEN
          CLIENT REPLY OFF,                              LISTEN
          CLIENT TRACKING ON,                            PIN
          CLIENT SETNAME a,                              UPKEEP
          CLIENT,                                        UPKEEP
          """)
  void aCommandIsKnownByItsNameAndOptions(String command, Verb verb) {
    List<byte[]> words = Stream.of(command.split(" ", -1)).map(w -> w.getBytes(UTF_8)).toList();
    assertThat(Verb.of(Verb.nameOf(words.get(0)), words.subList(1, words.size()))).isEqualTo(verb);
  }
}
