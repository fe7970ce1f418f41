package io.seawall.lifecycle;

import io.seawall.jvm.Grant;
import io.seawall.jvm.HelperPools;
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
    // A pool goes on trying if no thread can be started now.
    HelperPools.single(job).execute(this);
  }

  @Override
  public final void run() {
    Throwable unlogged = null;
    while (true) {
      try {
        Thread.sleep(millis);
        if (unlogged != null) {
          Log.fault("one " + job + " step was skipped", unlogged);
          unlogged = null;
        }
        if (!Grant.isWithheld()) {
          tick();
        }
      } catch (InterruptedException byTheApplication) {
        // Some applications interrupt every thread that they find.
      } catch (Throwable fault) {
        // Logging needs memory, and an error thrown from here would end the job for good.
        unlogged = fault;
      }
    }
  }
}
