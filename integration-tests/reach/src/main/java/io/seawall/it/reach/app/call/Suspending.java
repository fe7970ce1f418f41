package io.seawall.it.reach.app.call;

import kotlin.coroutines.Continuation;

/** Has the shape that Kotlin gives a suspend function, which is called again to resume it. */
public final class Suspending {
  private Suspending() {}

  public static Object resume(String[] none) {
    return post(null);
  }

  static Object post(Continuation<String> rest) {
    return "resumed";
  }
}
