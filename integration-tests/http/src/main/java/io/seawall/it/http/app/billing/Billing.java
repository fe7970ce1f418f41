package io.seawall.it.http.app.billing;

import io.seawall.it.http.app.Driver;
import io.seawall.it.http.app.Job;

/** Business code that is on the stack of a call, but does not hold its call site. */
public final class Billing {
  private Billing() {}

  public static void charge(Driver driver, Job job) throws Exception {
    driver.call(job);
  }
}
