package io.seawall.lifecycle;

import io.seawall.jvm.Grant;
import io.seawall.jvm.HelperThreads;
import io.seawall.jvm.log.Log;
import io.seawall.monitor.report.yaml.ReportWriter;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Paths;

/** Writes the report, on a thread of its own, so that a disk that hangs holds up nothing else. */
final class ReportKeeper extends Ticker {
  private static final int MILLIS = 10_000;
  private static final int LONGEST_DELAY_OF_EXIT_MILLIS = 5_000;

  private final Deployment deployment;
  private boolean failing;

  private ReportKeeper(Deployment deployment) {
    super("report", MILLIS);
    this.deployment = deployment;
  }

  static void startFor(Deployment deployment) {
    ReportKeeper keeper = new ReportKeeper(deployment);
    keeper.start();
    Runnable atExit =
        new Runnable() {
          @Override
          public void run() {
            keeper.writeLast();
          }
        };
    Runtime.getRuntime().addShutdownHook(new HelperThreads("exit").newThread(atExit));
  }

  @Override
  synchronized void tick() {
    String path = deployment.inForce.content.outputs.report;
    try {
      if (path != null) {
        ReportWriter.write(deployment.report(), Paths.get(path));
      }
      failing = false;
    } catch (IOException | InvalidPathException e) {
      if (!failing) {
        String why = e instanceof NoSuchFileException ? "its directory does not exist" : "" + e;
        Log.warn("cannot write the report " + path + ", and will keep trying: " + why);
      }
      failing = true;
    }
  }

  private void writeLast() {
    if (Grant.isWithheld()) {
      return;
    }
    Thread writer = new HelperThreads("report").newThread(this::tick);
    writer.start();
    try {
      writer.join(LONGEST_DELAY_OF_EXIT_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
