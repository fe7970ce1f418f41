package io.seawall.it.http;

import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.Reply;
import java.util.concurrent.CountDownLatch;

/** A step in a reply that waits until the test lets it go on. */
final class Hold implements Reply {
  private final CountDownLatch released = new CountDownLatch(1);

  @Override
  public void serve(Exchange exchange) throws InterruptedException {
    released.await();
  }

  void release() {
    released.countDown();
  }
}
