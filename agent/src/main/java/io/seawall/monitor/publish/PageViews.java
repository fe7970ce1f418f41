package io.seawall.monitor.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.jvm.HelperPools;
import io.seawall.jvm.log.Log;
import io.seawall.monitor.report.History;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.status.LivePage;
import io.seawall.policy.PageAccess;
import java.io.ByteArrayOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers requests for the live page. It is drawn on a thread of its own, so no scrape waits. */
public final class PageViews {
  /** All who ask within this time get one drawing, which bounds the CPU that viewers can take. */
  private static final long SHARED_NANOS = SECONDS.toNanos(1);

  private final Supplier<PageAccess> access;
  private final Supplier<Report> reports;
  private final History history;

  private @Nullable CompletableFuture<byte[]> latest;
  private volatile long drawnAt;

  public PageViews(Supplier<PageAccess> access, Supplier<Report> reports, History history) {
    this.access = access;
    this.reports = reports;
    this.history = history;
  }

  /** The response. {@code whenDrawn} runs if that was not ready at once. */
  CompletableFuture<byte[]> answer(Request request, Runnable whenDrawn) {
    PageAccess allowed = access.get();
    if (allowed == PageAccess.OFF) {
      return completedFuture(
          Responses.refusal("404 Not Found", "The policy file says status-page: off.\n"));
    }
    if (allowed == PageAccess.LOCAL && !request.isLocal()) {
      return completedFuture(
          Responses.refusal(
              "403 Forbidden",
              "Seawall's status page answers only at localhost, on its own machine and through no proxy.\n"
                  + "To open it, write status-page: public in the policy file. Metrics are at /metrics.\n"));
    }
    forgetIfOld();
    if (latest == null) {
      CompletableFuture<byte[]> next = new CompletableFuture<>();
      Drawer.THREAD.execute(
          () -> {
            drawInto(next);
            whenDrawn.run();
          });
      latest = next;
    }
    return latest;
  }

  /** Returns whether it now holds no page, which can take megabytes. */
  boolean forgetIfOld() {
    if (latest != null && latest.isDone() && System.nanoTime() - drawnAt > SHARED_NANOS) {
      latest = null;
    }
    return latest == null;
  }

  private void drawInto(CompletableFuture<byte[]> response) {
    // What a client gets if memory runs out: it is hung up on.
    byte[] drawn = Drawer.NOTHING;
    try {
      drawn = draw();
    } catch (RuntimeException | LinkageError fault) {
      Log.fault("the status page was not drawn", fault);
    } catch (OutOfMemoryError exhausted) {
      // The page asks again by itself.
    } finally {
      drawnAt = System.nanoTime();
      response.complete(drawn);
    }
  }

  private byte[] draw() {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (PrintWriter out = new PrintWriter(new OutputStreamWriter(body, UTF_8))) {
      LivePage.print(reports.get(), history.now(), out);
    }
    return Responses.of(
        String.join(
            "\r\n",
            "200 OK",
            "Content-Security-Policy: " + LivePage.CONTENT_SECURITY_POLICY,
            "Cross-Origin-Resource-Policy: same-origin",
            "X-Content-Type-Options: nosniff",
            "Cache-Control: no-store"),
        "text/html; charset=utf-8",
        body.toByteArray());
  }

  /** Loaded at the first view. */
  private static final class Drawer {
    static final Executor THREAD = HelperPools.single("page");
    static final byte[] NOTHING = {};
  }
}
