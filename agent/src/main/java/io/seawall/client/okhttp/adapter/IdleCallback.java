package io.seawall.client.okhttp.adapter;

import io.seawall.client.http.OpenCalls;
import okhttp3.Call;
import okhttp3.Dispatcher;

/** Delays a dispatcher's idle callback while we hold calls that it would have been running. */
final class IdleCallback implements Runnable {
  final Runnable own;
  private final Dispatcher dispatcher;
  private final OpenCalls<Call> openCalls;

  IdleCallback(Runnable own, Dispatcher dispatcher, OpenCalls<Call> openCalls) {
    this.own = own;
    this.dispatcher = dispatcher;
    this.openCalls = openCalls;
  }

  @Override
  public void run() {
    if (!openCalls.closeLater(this::runUnlessBusy)) {
      own.run();
    }
  }

  /** A busy dispatcher calls us again by itself. */
  private void runUnlessBusy() {
    if (dispatcher.runningCallsCount() == 0) {
      own.run();
    }
  }
}
