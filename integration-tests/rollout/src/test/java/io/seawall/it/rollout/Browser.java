package io.seawall.it.rollout;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Headless Chromium with one page open, driven over its DevTools protocol. */
final class Browser implements AutoCloseable, WebSocket.Listener {
  private static final Pattern TAB = Pattern.compile("ws://[^\"]+/devtools/page/\\w+");

  private final BlockingQueue<String> replies = new LinkedBlockingQueue<>();
  private final StringBuilder partial = new StringBuilder();
  private final Process process;
  private final WebSocket tab;

  Browser(String url) throws IOException, InterruptedException {
    Operator.requireInstalled("chromium");
    int port = Ports.free();
    Path profile = Files.createTempDirectory(Path.of("target"), "profile");
    List<String> command =
        new ArrayList<>(
            List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + profile,
                "--remote-debugging-port=" + port,
                "about:blank"));
    if (System.getProperty("user.name").equals("root")) {
      command.add(1, "--no-sandbox");
    }
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(profile.resolve("output.txt").toFile())
            .start();
    try {
      Eventually.patiently(
          "Chromium has a tab", () -> TAB.matcher(Operator.fetch(port, "/json")).find());
      Matcher found = TAB.matcher(Operator.fetch(port, "/json"));
      assertThat(found.find()).isTrue();
      tab =
          HttpClient.newHttpClient()
              .newWebSocketBuilder()
              .buildAsync(URI.create(found.group()), this)
              .join();
      send("Page.navigate", "{\"url\":\"" + url + "\"}");
      await("document.title && document.readyState == 'complete'");
    } catch (Throwable failure) {
      close();
      throw failure;
    }
  }

  /** The reply, as JSON. The script holds no double quote. */
  String evaluate(String script) throws InterruptedException {
    return send("Runtime.evaluate", "{\"expression\":\"" + script + "\"}");
  }

  boolean holds(String condition) throws InterruptedException {
    return evaluate("!!(" + condition + ")").contains("\"value\":true");
  }

  void await(String condition) {
    Eventually.patiently(condition, () -> holds(condition));
  }

  void resize(int width) throws InterruptedException {
    send(
        "Emulation.setDeviceMetricsOverride",
        "{\"width\":%d,\"height\":800,\"deviceScaleFactor\":1,\"mobile\":false}".formatted(width));
  }

  private String send(String method, String parameters) throws InterruptedException {
    tab.sendText("{\"id\":1,\"method\":\"%s\",\"params\":%s}".formatted(method, parameters), true)
        .join();
    String reply = replies.poll(60, SECONDS);
    assertThat(reply).as(method).isNotNull();
    return String.valueOf(reply);
  }

  @Override
  public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
    partial.append(text);
    if (last) {
      if (partial.indexOf("{\"id\":") == 0) {
        replies.add(partial.toString());
      }
      partial.setLength(0);
    }
    socket.request(1);
    return null;
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }
}
