package io.seawall.it.http.app;

import java.util.concurrent.CompletableFuture;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import okhttp3.sse.EventSource;
import okhttp3.sse.EventSourceListener;
import okhttp3.sse.EventSources;

/** OkHttp's WebSockets and server-sent events, which make their calls inside the library. */
final class OkHttpStreams {
  private final Job job;
  private final CompletableFuture<Void> done = new CompletableFuture<>();

  private OkHttpStreams(Job job) {
    this.job = job;
  }

  /** Listens to the end if the job is for a stream, and says whether it was. */
  static boolean listen(OkHttpClient client, Request request, Job job) throws Exception {
    String style = job.order.text("style");
    if (!style.equals("websocket") && !style.equals("events")) {
      return false;
    }
    OkHttpStreams streams = new OkHttpStreams(job);
    job.begin();
    if (style.equals("events")) {
      job.cancelWith(
          EventSources.createFactory(client).newEventSource(request, streams.new Events())::cancel);
    } else {
      job.cancelWith(client.newWebSocket(request, streams.new FirstMessage())::cancel);
    }
    Job.await(streams.done);
    return true;
  }

  private final class Events extends EventSourceListener {
    @Override
    public void onOpen(EventSource source, Response response) {
      job.seen.put("status", response.code());
    }

    @Override
    public void onEvent(EventSource source, String id, String type, String data) {
      job.received(data);
    }

    @Override
    public void onClosed(EventSource source) {
      done.complete(null);
    }

    @Override
    public void onFailure(EventSource source, Throwable failure, Response response) {
      done.completeExceptionally(
          failure != null ? failure : new IllegalStateException("Got " + response.code()));
    }
  }

  private final class FirstMessage extends WebSocketListener {
    @Override
    public void onOpen(WebSocket socket, Response response) {
      job.seen.put("status", response.code());
    }

    @Override
    public void onMessage(WebSocket socket, String text) {
      job.received(text);
      done.complete(null);
      socket.cancel();
    }

    @Override
    public void onFailure(WebSocket socket, Throwable failure, Response response) {
      done.completeExceptionally(failure);
    }
  }
}
