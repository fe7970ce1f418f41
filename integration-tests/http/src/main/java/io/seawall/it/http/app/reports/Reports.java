package io.seawall.it.http.app.reports;

import io.seawall.it.http.app.Driver;
import io.seawall.it.http.app.Job;

/** Business code in a second package, which calls the same hosts. */
public final class Reports {
  private Reports() {}

  public static void fetch(Driver driver, Job job) throws Exception {
    driver.call(job);
  }
}
