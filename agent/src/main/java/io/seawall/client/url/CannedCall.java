package io.seawall.client.url;

import io.seawall.client.http.Canned;
import io.seawall.client.url.UrlHooks.Operation;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import org.jspecify.annotations.Nullable;

/** The remaining steps of a call that is to get a {@link Canned} response. None uses a socket. */
final class CannedCall {
  private final Canned response;
  private final HttpURLConnection connection;
  private final Internals internals;

  CannedCall(Canned response, HttpURLConnection connection, Internals internals) {
    this.response = response;
    this.connection = connection;
    this.internals = internals;
  }

  Answer step(Operation operation) {
    if (operation != Operation.INPUT) {
      return new Answer(true, operation == Operation.OUTPUT ? new Nowhere() : null, null);
    }
    InputStream body = internals.answerWith(connection, response);
    IOException error = errorStatus();
    if (error != null) {
      internals.remember(connection, error);
    }
    return new Answer(true, body, error);
  }

  /** As the JDK reports it, but without the query. */
  private @Nullable IOException errorStatus() {
    URL url = connection.getURL();
    String port = url.getPort() < 0 ? "" : ":" + url.getPort();
    String address = url.getProtocol() + "://" + url.getHost() + port + url.getPath();
    int status = response.status;
    if (status == HttpURLConnection.HTTP_NOT_FOUND || status == HttpURLConnection.HTTP_GONE) {
      return new FileNotFoundException(address);
    }
    return status < HttpURLConnection.HTTP_BAD_REQUEST
        ? null
        : new IOException("Server returned HTTP response code: " + status + " for URL: " + address);
  }

  private static final class Nowhere extends OutputStream {
    @Override
    public void write(int value) {}

    @Override
    public void write(byte[] bytes, int offset, int length) {}
  }
}
