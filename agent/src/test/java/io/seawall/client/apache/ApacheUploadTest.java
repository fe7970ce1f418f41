package io.seawall.client.apache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PipedOutputStream;
import java.io.PrintWriter;
import org.junit.jupiter.api.Test;

final class ApacheUploadTest {
  private final ApacheUpload upload = new ApacheUpload();

  @Test
  void aBodyThatWasWrittenWholeIsRepeated() throws IOException {
    upload.write(ApacheUploadTest::print, new ByteArrayOutputStream());
    ByteArrayOutputStream again = new ByteArrayOutputStream();
    upload.newAttempt();
    upload.write(out -> {}, again);

    assertThat(upload.canRepeat()).isTrue();
    assertThat(again.toString("UTF-8")).isEqualTo("first second");
  }

  @Test
  void aBodyWhoseSourceHidAFailedWriteIsNotRepeated() throws IOException {
    upload.write(ApacheUploadTest::print, unconnected());

    assertThat(upload.canRepeat()).isFalse();
  }

  @Test
  void aBodyWhoseSourceStoppedAtAFailedFlushIsNotRepeated() throws IOException {
    upload.write(ApacheUploadTest::print, new BufferedOutputStream(unconnected()));

    assertThat(upload.canRepeat()).isFalse();
  }

  private static OutputStream unconnected() {
    return new PipedOutputStream();
  }

  private static void print(OutputStream out) {
    PrintWriter writer = new PrintWriter(new OutputStreamWriter(out, UTF_8));
    writer.print("first");
    if (!writer.checkError()) {
      writer.print(" second");
      writer.flush();
    }
  }
}
