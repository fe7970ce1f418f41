package io.seawall.lifecycle;

import io.seawall.jvm.Grant;
import io.seawall.jvm.HelperThreads;
import io.seawall.jvm.log.Log;

/** A thread that does one job at intervals, for the life of the JVM. */
abstract class Ticker implements Runnable {
  private final String job;
  private final long millis;

  Ticker(String job, long millis) {
    this.job = job;
    this.millis = millis;
  }

  abstract void tick();

  final void start() {
    new HelperThreads(job).newThread(this).start();
  }

  @Override
  public final void run() {
    while (true) {
      try {
        Thread.sleep(millis);
        if (Grant.isWithheld()) {
          Log.unprotected(Grant.ADVICE);
        } else {
          tick();
        }
      } catch (InterruptedException byTheApplication) {
        // Some applications interrupt every thread that they find.
      } catch (RuntimeException | Error fault) {
        Log.fault("one " + job + " step was skipped", fault);
      }
    }
  }
}
