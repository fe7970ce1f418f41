package io.seawall.client.okhttp.adapter;

import io.seawall.client.http.BodyRead;
import io.seawall.client.http.Try;
import java.io.IOException;
import okhttp3.MediaType;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.BufferedSource;
import okio.ForwardingSource;
import okio.Okio;
import org.jspecify.annotations.Nullable;

/** A response body whose reads count as the application's waits. */
final class TimedBody extends ResponseBody {
  private final ResponseBody body;
  private final BufferedSource source;

  TimedBody(ResponseBody body, Try<?> owner) {
    this.body = body;
    source =
        Okio.buffer(
            new ForwardingSource(body.source()) {
              @Override
              public long read(Buffer sink, long most) throws IOException {
                return BodyRead.timed(owner, () -> delegate().read(sink, most));
              }

              @Override
              public void close() throws IOException {
                owner.bodyEnded(null);
                body.close();
              }
            });
  }

  @Override
  public @Nullable MediaType contentType() {
    return body.contentType();
  }

  @Override
  public long contentLength() {
    return body.contentLength();
  }

  @Override
  public BufferedSource source() {
    return source;
  }
}
