package io.seawall.client.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConversationTest {
  /**
   * Thread 1 connects. A step is a thread that (w)rites, (b)egins a read, (g)ets bytes from it,
   * does both as a (r)ead, or reads into its own (t)imeout. The last step begins the read in doubt.
   */
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "a greeting, 1b, true",
    "an answer, 1r 1w 1b, true",
    "an answer to several writes, 1w 1w 1b, true",
    "a pooled connection on its next thread, 1w 1r 2w 2b, true",
    "a check for a stale connection before that, 1w 1r 2t 2w 2b, true",
    "a read again after its own timeout, 1w 1t 1b, true",
    "that check itself, 1w 1r 2b, false",
    "the rest of an answer or IMAP IDLE, 1w 1r 1b, false",
    "a background reader that starts, 2b, false",
    "a background reader after a request, 1w 2b, false",
    "a background reader that has answered a keep-alive, 1w 1r 2r 2w 2b, false",
    "a background reader that confirms after a publish, 2w 2b 1w 2g 2w 2b, false",
    "the connecting thread once another has written, 2w 1b, false",
  })
  void onlyAWaitForAnAnswerIsTimed(String name, String steps, boolean timed) {
    Conversation conversation = new Conversation(1);
    boolean awaits = false;
    for (String step : steps.split(" ", -1)) {
      long thread = Long.parseLong(step.substring(0, 1));
      char action = step.charAt(1);
      if (action == 'w') {
        conversation.writes(thread);
      }
      if ("brt".indexOf(action) >= 0) {
        awaits = conversation.beginsRead(thread);
      }
      if ("grt".indexOf(action) >= 0) {
        conversation.endsRead(thread, action != 't');
      }
    }
    assertThat(awaits).isEqualTo(timed);
  }
}
