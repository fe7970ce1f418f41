package io.seawall.instrument.hook;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A client library, described by names alone, since it may be absent or not yet loaded. */
public final class Client {
  final String adapter;
  final String anchor;
  final List<Hook> hooks;
  @Nullable String compiledAgainst;
  String renamedTo = "";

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

  /**
   * For a library that differs from the one the adapter was compiled against only in its package.
   */
  public Client renaming(String from, String to) {
    compiledAgainst = from;
    renamedTo = to;
    return this;
  }
}
