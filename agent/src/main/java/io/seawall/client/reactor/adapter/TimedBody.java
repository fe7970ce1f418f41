package io.seawall.client.reactor.adapter;

import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** Runs an attempt's clock while the body's subscriber has asked for more than it has got. */
final class TimedBody extends FluxOperator<Object, Object> {
  private final ReactorAttempt attempt;

  TimedBody(Flux<?> body, ReactorAttempt attempt) {
    super(body);
    this.attempt = attempt;
  }

  @Override
  public void subscribe(CoreSubscriber<? super Object> reader) {
    source.subscribe(new Demand(reader, attempt));
  }

  private static final class Demand implements CoreSubscriber<Object>, Subscription {
    private final CoreSubscriber<? super Object> reader;
    private final ReactorAttempt attempt;
    private volatile @Nullable Subscription upstream;
    private long unmet;
    private boolean readerIsBusy;
    private boolean over;
    private boolean waiting;

    Demand(CoreSubscriber<? super Object> reader, ReactorAttempt attempt) {
      this.reader = reader;
      this.attempt = attempt;
    }

    @Override
    public Context currentContext() {
      return reader.currentContext();
    }

    @Override
    public void onSubscribe(Subscription given) {
      upstream = given;
      reader.onSubscribe(this);
    }

    @Override
    public void request(long parts) {
      synchronized (this) {
        unmet = Operators.addCap(unmet, Math.max(0, parts));
        setClock();
      }
      Subscription given = upstream;
      if (given != null) {
        given.request(parts);
      }
    }

    @Override
    public void cancel() {
      end();
      Subscription given = upstream;
      if (given != null) {
        given.cancel();
      }
    }

    @Override
    public void onNext(Object part) {
      synchronized (this) {
        unmet -= unmet == Long.MAX_VALUE ? 0 : 1;
        readerIsBusy = true;
        setClock();
      }
      try {
        reader.onNext(part);
      } finally {
        synchronized (this) {
          readerIsBusy = false;
          setClock();
        }
      }
    }

    @Override
    public void onError(Throwable failure) {
      end();
      reader.onError(failure);
    }

    @Override
    public void onComplete() {
      end();
      reader.onComplete();
    }

    private synchronized void end() {
      over = true;
      setClock();
    }

    private void setClock() {
      boolean waits = unmet > 0 && !readerIsBusy && !over;
      if (waits && !waiting) {
        attempt.beginWaitForCallback();
      } else if (!waits && waiting) {
        attempt.endWait();
      }
      waiting = waits;
    }
  }
}
