package io.seawall.it.jdbc.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Runs many sessions side by side, each on a thread of its own. A line of input is a session's
 * name, a step and its arguments, between tabs; the answer is the name and the outcome.
 */
public final class SessionsApp {
  private final Session session = new Session();
  private final ExecutorService thread;

  private SessionsApp(String name) {
    thread = Executors.newSingleThreadExecutor(task -> new Thread(task, name));
  }

  public static void main(String[] args) throws IOException {
    Map<String, SessionsApp> sessions = new HashMap<>();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      List<String> words = Arrays.asList(line.split("\t", -1));
      String name = words.get(0);
      Step step = Step.valueOf(words.get(1));
      List<String> arguments = words.subList(2, words.size());
      SessionsApp app = sessions.computeIfAbsent(name, SessionsApp::new);
      app.thread.execute(() -> System.out.println(name + "\t" + app.session.run(step, arguments)));
      if (step == Step.CLOSE_POOL) {
        sessions.remove(name).thread.shutdown();
      }
    }
    System.exit(0);
  }
}
