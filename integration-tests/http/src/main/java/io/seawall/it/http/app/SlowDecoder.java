package io.seawall.it.http.app;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.hc.client5.http.async.AsyncExecCallback;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.nio.AsyncDataConsumer;
import org.apache.hc.core5.http.nio.CapacityChannel;

/** Stands in HttpClient 5's chain as a decompressor does, and must not be freed while at work. */
final class SlowDecoder implements AsyncExecCallback, AsyncDataConsumer {
  private final Job job;
  private final AsyncExecCallback next;
  private AsyncDataConsumer consumer;
  private volatile boolean atWork;

  SlowDecoder(Job job, AsyncExecCallback next) {
    this.job = job;
    this.next = next;
  }

  @Override
  public AsyncDataConsumer handleResponse(HttpResponse response, EntityDetails body)
      throws HttpException, IOException {
    consumer = next.handleResponse(response, body);
    return consumer == null ? null : this;
  }

  @Override
  public void consume(ByteBuffer source) throws IOException {
    atWork = true;
    LockSupport.parkNanos(MILLISECONDS.toNanos(job.order.number("decoding")));
    atWork = false;
    consumer.consume(source);
  }

  @Override
  public void releaseResources() {
    if (atWork) {
      job.complain("the decoder was freed while at work");
    }
    consumer.releaseResources();
  }

  @Override
  public void updateCapacity(CapacityChannel channel) throws IOException {
    consumer.updateCapacity(channel);
  }

  @Override
  public void streamEnd(List<? extends Header> trailers) throws HttpException, IOException {
    consumer.streamEnd(trailers);
  }

  @Override
  public void handleInformationResponse(HttpResponse response) throws HttpException, IOException {
    next.handleInformationResponse(response);
  }

  @Override
  public void completed() {
    next.completed();
  }

  @Override
  public void failed(Exception cause) {
    next.failed(cause);
  }
}
