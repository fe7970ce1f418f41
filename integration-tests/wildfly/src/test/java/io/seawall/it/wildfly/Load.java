package io.seawall.it.wildfly;

import io.seawall.it.support.Eventually;
import io.seawall.it.wildfly.WildFly.Answer;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** One user for each page, who calls it again and again with a new entry each time. */
final class Load implements AutoCloseable {
  private static final List<String> PAGES =
      List.of("plain/read", "plain/write", "plain/transact", "xa/read", "xa/write", "xa/transact");

  private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<Void>> users;
  private volatile boolean stopped;

  Load(WildFly server) {
    users = PAGES.stream().map(page -> threads.submit(() -> use(server, page))).toList();
  }

  private Void use(WildFly server, String page) throws InterruptedException {
    for (int n = 0; !stopped; n++) {
      answers.add(server.call(page + "/" + page.replace('/', '-') + "-" + n));
      Thread.sleep(50);
    }
    return null;
  }

  /** Waits until each page has answered this many requests that were sent after the moment. */
  void awaitAnswers(int count, long moment) {
    for (int i = 0; i < PAGES.size(); i++) {
      String page = PAGES.get(i);
      Future<?> user = users.get(i);
      Eventually.patiently(
          page + " has answered",
          () -> {
            if (user.isDone()) {
              // Throws what ended it.
              user.get();
            }
            return answered(page, moment) >= count;
          });
    }
  }

  private long answered(String page, long moment) {
    return answers.stream().filter(a -> a.path().startsWith(page) && a.sentAt() > moment).count();
  }

  List<Answer> finish() throws InterruptedException, ExecutionException {
    stopped = true;
    for (Future<Void> user : users) {
      user.get();
    }
    return List.copyOf(answers);
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
