package io.seawall.client.reactor.adapter;

import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.timeout.TimeoutException;
import io.seawall.client.http.Resends;
import io.seawall.guard.Problem;
import java.io.IOException;
import java.net.SocketTimeoutException;
import reactor.netty.channel.AbortedException;

/** The engine knows a network's failure as an {@link IOException}, but Netty's are often not. */
final class Errors {
  /** Ours, until it is handed over. */
  static final class Timeout extends SocketTimeoutException {
    private static final long serialVersionUID = 1L;

    Timeout(Problem timeout) {
      super(timeout.message());
    }
  }

  private static final class Unchecked extends IOException {
    private static final long serialVersionUID = 1L;

    final Throwable original;

    Unchecked(Throwable original) {
      super(original);
      this.original = original;
    }
  }

  private Errors() {}

  static Throwable forEngine(Throwable thrown) {
    return thrown instanceof TimeoutException
            || thrown instanceof AbortedException
            || thrown instanceof DecoderException
        ? new Unchecked(thrown)
        : thrown;
  }

  static Throwable forApplication(Throwable failure, Internals internals) {
    if (failure instanceof Timeout) {
      return Resends.inPlaceOf(failure, internals.readTimeout(failure.getMessage()));
    }
    return failure instanceof Unchecked ? ((Unchecked) failure).original : failure;
  }

  static IOException connectTimeout(Problem timeout) {
    return new ConnectTimeoutException(timeout.message());
  }
}
