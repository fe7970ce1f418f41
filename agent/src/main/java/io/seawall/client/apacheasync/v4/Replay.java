package io.seawall.client.apacheasync.v4;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.http.ConnectionClosedException;
import org.apache.http.HttpException;
import org.apache.http.HttpResponse;
import org.apache.http.nio.ContentDecoder;
import org.apache.http.nio.IOControl;
import org.apache.http.nio.protocol.HttpAsyncResponseConsumer;
import org.apache.http.protocol.HttpCoreContext;

/** Gives the application's consumer a whole response from memory, at the pace that it asks for. */
final class Replay implements ContentDecoder, IOControl {
  private final Call4 call;
  private final Application application;
  private final byte[] body;
  private int position;
  private volatile boolean completed;
  private boolean suspended;
  private boolean running = true;

  Replay(Call4 call, byte[] body) {
    this.call = call;
    application = call.application;
    this.body = body;
  }

  void start(HttpResponse response) {
    if (application.isDone()) {
      return;
    }
    try {
      call.context.setAttribute(HttpCoreContext.HTTP_RESPONSE, response);
      application.consumer.responseReceived(response);
    } catch (HttpException | IOException | RuntimeException fromConsumer) {
      application.fail(fromConsumer);
      return;
    }
    completed = response.getEntity() == null;
    feed();
  }

  private void feed() {
    HttpAsyncResponseConsumer<?> consumer = application.consumer;
    try {
      while (!completed && !consumer.isDone()) {
        if (application.isDone() || !goesOn()) {
          return;
        }
        consumer.consumeContent(this, this);
      }
      if (completed) {
        consumer.responseCompleted(call.context);
      }
    } catch (IOException | RuntimeException fromConsumer) {
      application.fail(fromConsumer);
      return;
    }
    if (completed) {
      application.complete();
    } else {
      application.abandon();
    }
  }

  private synchronized boolean goesOn() {
    running = !suspended;
    return running;
  }

  @Override
  public int read(ByteBuffer target) {
    if (completed) {
      return -1;
    }
    int count = Math.min(target.remaining(), body.length - position);
    target.put(body, position, count);
    position += count;
    completed = position == body.length;
    return completed && count == 0 ? -1 : count;
  }

  @Override
  public boolean isCompleted() {
    return completed;
  }

  @Override
  public synchronized void suspendInput() {
    suspended = true;
  }

  @Override
  public synchronized void requestInput() {
    suspended = false;
    if (!running) {
      running = true;
      call.guard.callbacks().execute(this::feed);
    }
  }

  @Override
  public void shutdown() {
    application.fail(new ConnectionClosedException("Connection closed unexpectedly"));
  }

  @Override
  public void requestOutput() {}

  @Override
  public void suspendOutput() {}
}
