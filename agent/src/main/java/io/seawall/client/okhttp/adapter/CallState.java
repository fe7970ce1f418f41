package io.seawall.client.okhttp.adapter;

import java.lang.ref.WeakReference;
import okhttp3.Call;
import org.jspecify.annotations.Nullable;

/** Tells the application's cancel from ours. It lives as long as the call, so it is kept small. */
final class CallState {
  private final WeakReference<OkHttpCall> guarded;
  private volatile @Nullable Thread aborting;
  private volatile boolean cancelledByApplication;
  private volatile boolean answered;

  /** The call of the latest attempt, unless we have cancelled it. */
  private volatile @Nullable WeakReference<Call> running;

  CallState(OkHttpCall guarded) {
    this.guarded = new WeakReference<>(guarded);
  }

  void runs(Call call) {
    running = new WeakReference<>(call);
  }

  void abort(Call call) {
    if (call == running() && !call.isCanceled()) {
      running = null;
    }
    aborting = Thread.currentThread();
    try {
      call.cancel();
    } finally {
      aborting = null;
    }
  }

  void onCancel() {
    if (cancelledByApplication || Thread.currentThread().equals(aborting)) {
      return;
    }
    cancelledByApplication = true;
    OkHttpCall running = guarded.get();
    if (running != null) {
      running.cancel();
    }
  }

  void markAnswered() {
    answered = true;
  }

  boolean isHeld() {
    OkHttpCall open = guarded.get();
    return open != null && !answered && open.isHeld();
  }

  /** OkHttp 3.14's call timeout cancels without a word to {@link #onCancel}. */
  boolean wasCancelledNotByUs() {
    Call latest = running();
    return cancelledByApplication || (latest != null && latest.isCanceled());
  }

  private @Nullable Call running() {
    WeakReference<Call> latest = running;
    return latest == null ? null : latest.get();
  }

  boolean isAnswered() {
    return answered;
  }

  @Nullable OkHttpAttempt attemptRunning(Call call) {
    OkHttpCall running = guarded.get();
    return running == null ? null : running.attemptOf(call);
  }
}
