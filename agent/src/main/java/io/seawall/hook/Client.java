package io.seawall.hook;

import java.util.List;

/** A client library, described by names alone, since it may be absent or not yet loaded. */
public final class Client {
  final String adapter;
  final String anchor;
  final List<Hook> hooks;

  /**
   * @param adapter the {@link Adapter}, a public class with a public constructor that takes {@code
   *     Routes}
   * @param anchor a class of the library; each loaded copy of it gets an adapter of its own
   */
  public Client(String adapter, String anchor, List<Hook> hooks) {
    this.adapter = adapter;
    this.anchor = anchor;
    this.hooks = hooks;
  }
}
