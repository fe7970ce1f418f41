package io.seawall.it.http.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.Task;
import io.seawall.it.http.app.billing.Billing;
import io.seawall.it.http.app.reports.Reports;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Takes commands on stdin, makes each call on a thread of its own with the driver that its argument
 * names, and prints each outcome. All but the JDK client's driver runs on Java 8.
 */
public final class Application {
  private final Driver driver;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, Job> running = new ConcurrentHashMap<>();

  private Application(Driver driver) {
    this.driver = driver;
  }

  public static void main(String[] args) throws Exception {
    // That takes permissions which the application must not have there.
    if (System.getProperty("java.security.manager") == null) {
      Names.install();
    }
    Application application =
        new Application(
            Class.forName(args[0]).asSubclass(Driver.class).getConstructor().newInstance());
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      application.obey(Fields.parse(line));
    }
    System.exit(0);
  }

  private void obey(Fields command) {
    String id = command.text("id");
    if (command.has("url")) {
      Job job = new Job(command);
      running.put(id, job);
      Executor executor = command.flag("virtual") ? Application::startVirtualThread : threads;
      executor.execute(() -> Task.run(() -> run(id, job)));
    } else if (command.has("open")) {
      Gates.open(command.text("open"));
    } else if (command.has("shut")) {
      Gates.shut(command.text("shut"));
    } else {
      Job job = running.get(id);
      if (job != null) {
        job.stop(command.text("stop"));
      }
    }
  }

  /** Since Java 21. */
  private static void startVirtualThread(Runnable task) {
    try {
      Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private void run(String id, Job job) {
    try {
      for (int i = 0; i < Math.max(1, job.order.number("times")); i++) {
        callFrom(job.order.text("caller"), job);
      }
      job.finish(null);
    } catch (Throwable failure) {
      job.finish(failure);
    } finally {
      running.remove(id);
    }
  }

  private void callFrom(String caller, Job job) throws Exception {
    if (caller.equals("billing")) {
      Billing.charge(driver, job);
    } else if (caller.equals("reports")) {
      Reports.fetch(driver, job);
    } else {
      driver.call(job);
    }
  }
}
