package com.example.stub;

import java.util.Arrays;

/** Stands for a vendor's client, of which a policy names a method. */
public final class Sdk {
  private boolean looks;
  private boolean wasGuarded;

  public Object call() {
    if (looks) {
      wasGuarded = Arrays.toString(new Throwable().getStackTrace()).contains("PlainAttempt.send");
    }
    return this;
  }

  public boolean isGuarded() {
    looks = true;
    call();
    looks = false;
    return wasGuarded;
  }
}
